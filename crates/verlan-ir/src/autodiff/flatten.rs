//! Makes each derivative: inlines what is differentiable into its driver, and then runs the transform.

use rustc_hash::{FxHashMap, FxHashSet};
use verlan_base::{Code, Diagnostics, Options};

use super::activity::Activity;
use super::differential::Emitter;
use super::{Derivatives, Direction, Marker, Pairing, Treatment, forward, locations, reverse};
use crate::function::Inlining;
use crate::optimize::Context;
use crate::{Builder, Function, FunctionId, Inst, Module, Op, Value, codes};

/// The longest chain of calls within a derivative.
const MAX_CALL_DEPTH: usize = 256;

pub(super) struct Flattener<'a> {
    derivatives: &'a Derivatives,
    diagnostics: &'a Diagnostics,
    simplifier: Context,
    /// The copy of each function that derivatives inline. It is the function itself until the copy is made.
    copies: FxHashMap<(FunctionId, Direction), FunctionId>,
    derived: FxHashSet<FunctionId>,
    depth: usize,
}

impl<'a> Flattener<'a> {
    pub fn new(module: &Module, derivatives: &'a Derivatives, options: &Options, diagnostics: &'a Diagnostics) -> Self {
        let simplifier = Context::for_derivatives(module, options);
        Flattener {
            derivatives,
            diagnostics,
            simplifier,
            copies: FxHashMap::default(),
            derived: FxHashSet::default(),
            depth: 0,
        }
    }

    pub fn derive(&mut self, module: &mut Module, id: FunctionId) {
        let derivatives = self.derivatives;
        let Some(&request) = derivatives.requests.get(&id).filter(|_| self.derived.insert(id)) else { return };
        module.edit(id, |module, out| {
            out.function.regions[out.region].insts.clear();
            let mut emitter = Emitter { module, out, derivatives };
            match request.direction {
                Direction::Forward => emitter.forward_driver(request),
                Direction::Backward => emitter.backward_driver(request),
            }
        });
        self.flatten(module, id, None, request.direction);
        if self.diagnostics.has_errors() {
            return;
        }
        locations::pair_results(module, id, derivatives, self.diagnostics);
        module.edit(id, |module, out| {
            let activity = Activity::of(module, derivatives, &out.function, request.direction);
            let emitter = Emitter { module, out, derivatives };
            match request.direction {
                Direction::Forward => forward::transform(emitter, &activity, self.diagnostics),
                Direction::Backward => reverse::transform(emitter, &activity, self.diagnostics),
            }
        });
        self.simplifier.forget(id);
    }

    /// The function to call in a derivative, in place of `id`.
    fn callee(&mut self, module: &mut Module, mut id: FunctionId, direction: Direction) -> FunctionId {
        let functions = &self.derivatives.functions;
        if let Some(substitute) = functions.get(&id).and_then(|treatment| treatment.substitute) {
            id = if functions[&id].custom(direction).is_some() { id } else { substitute };
        }
        let treatment = functions.get(&id);
        if treatment
            .is_some_and(|treatment| treatment.custom(direction).is_some() || !treatment.has_differentiable_body)
        {
            return id;
        }
        if let Some(&copy) = self.copies.get(&(id, direction)) {
            return copy;
        }
        let function = &module.functions[id];
        if self.depth == MAX_CALL_DEPTH {
            let message = format!("a derivative is past the limit of {MAX_CALL_DEPTH} nested calls");
            self.diagnostics.error(Code::LIMIT, function.span, message);
            return id;
        }
        self.copies.insert((id, direction), id);
        self.depth += 1;
        self.derive(module, id);
        let copy = module.functions.push(module.functions[id].clone());
        module.functions[copy].inlining = Inlining::Always;
        self.flatten(module, copy, treatment, direction);
        self.depth -= 1;
        self.copies.insert((id, direction), copy);
        copy
    }

    fn flatten(&mut self, module: &mut Module, id: FunctionId, treatment: Option<&Treatment>, direction: Direction) {
        for inst in module.functions[id].walk().collect::<Vec<_>>() {
            let function = &module.functions[id];
            let callee = match function.insts[inst].op {
                Op::Math(op) => self
                    .derivatives
                    .expansions
                    .get(&(op, module.type_of(function, function.operands(inst)[0])))
                    .copied(),
                op => op.callee(),
            };
            let Some(callee) = callee else { continue };
            if self.copies.get(&(callee, direction)) == Some(&callee) && self.depth > 0 {
                let message = format!("this call of `{}` is recursive", module.functions[callee].name);
                self.diagnostics.error(codes::RECURSION, function.insts[inst].span, message);
            }
            if let Some(treatment) = self.derivatives.functions.get(&callee).filter(|_| direction == Direction::Forward)
                && treatment.backward.is_some()
                && treatment.forward.or(treatment.substitute).is_none()
                && !treatment.has_differentiable_body
            {
                let message = format!(
                    "`{}` has only a backward derivative, so its forward one is zero",
                    module.functions[callee].name
                );
                self.diagnostics.warning(
                    codes::ONLY_BACKWARD,
                    function.insts[inst].span.or(module.functions[callee].span),
                    message,
                );
            }
            module.functions[id].insts[inst].op = Op::Call(self.callee(module, callee, direction));
        }
        if self.diagnostics.has_errors() {
            return;
        }
        let constants = Constants { derivatives: self.derivatives, treatment };
        module.rewrite(id, &mut |module, out, inst, operands| constants.detach(module, out, inst, operands));
        self.simplifier.simplify(module, id);
        self.simplifier.is_within_limits(module, id, self.diagnostics);
    }
}

/// Marks what the source says has no derivative, before inlining and promotion hide where it was.
struct Constants<'a> {
    derivatives: &'a Derivatives,
    treatment: Option<&'a Treatment>,
}

impl Constants<'_> {
    fn detach(&self, module: &mut Module, out: &mut Builder, inst: Inst, operands: &mut [Value]) -> Option<Value> {
        let data = out.function.insts[inst];
        let is_constant = match data.op {
            Op::Extract(field) => self.is_constant_field(out.type_of(module, operands[0]), field),
            Op::Load | Op::Store => self.is_constant_place(module, &out.function, operands[0]),
            Op::Return => self.treatment.is_some_and(|treatment| !treatment.has_differentiable_result),
            _ => false,
        };
        let is_read = matches!(data.op, Op::Extract(_) | Op::Load);
        let last = operands.len().wrapping_sub(1);
        for (position, operand) in operands.iter_mut().enumerate() {
            if self.is_constant_param(&out.function, *operand) || (is_constant && !is_read && position == last) {
                *operand = detached(module, out, *operand);
            }
        }
        (is_constant && is_read).then(|| {
            let value = out.emit(module, data.op, data.ty, operands);
            detached(module, out, value)
        })
    }

    fn is_constant_field(&self, ty: crate::Type, field: u32) -> bool {
        self.derivatives.fields.get(&ty).is_some_and(|fields| fields[field as usize].is_none())
    }

    fn is_constant_param(&self, function: &Function, value: Value) -> bool {
        let params = self.treatment.into_iter().flat_map(|treatment| function.params().iter().zip(&treatment.params));
        params.into_iter().any(|(&inst, param)| value == inst.into() && param.pairing == Pairing::None)
    }

    fn is_constant_place(&self, module: &Module, function: &Function, mut pointer: Value) -> bool {
        while let Some((op @ (Op::Field(_) | Op::Element), operands)) = function.definition(pointer) {
            pointer = operands[0];
            if let (Op::Field(field), Some(whole)) = (op, module.types.as_pointer(module.type_of(function, pointer)))
                && self.is_constant_field(whole.pointee, field)
            {
                return true;
            }
        }
        self.is_constant_param(function, pointer)
    }
}

fn detached(module: &mut Module, out: &mut Builder, value: Value) -> Value {
    out.emit(module, Op::Derivative(Marker::Detach), out.type_of(module, value), &[value])
}
