//! Tells the IR's differentiation what the source says, and lowers the functions that it will call.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use verlan_base::Attr;
use verlan_ir::autodiff::{Derivatives, Direction, Marker, Pairing, Parameter, Request, Treatment};
use verlan_ir::function::Inlining;
use verlan_ir::{FunctionId, MathOp, Op, Space, Type, TypeKind, Value};
use verlan_sema::autodiff::{Derivation, Replacement};
use verlan_sema::tree::Mode;
use verlan_sema::ty::{DeclRef, Ty, TyKind};

use crate::Lowering;
use crate::call::{Argument, Arguments};
use crate::instance::{Instance, Passed};
use crate::report::Lowered;

#[derive(Default)]
pub(crate) struct Differentiation<'a> {
    derivatives: Derivatives,
    /// The instances that have no treatment yet. They get one only if the program takes a derivative.
    untreated: Vec<(FunctionId, Instance<'a>)>,
}

impl<'a> Differentiation<'a> {
    pub fn is_needed(&self) -> bool {
        !self.derivatives.requests.is_empty()
    }

    pub fn note_instance(&mut self, id: FunctionId, instance: &Instance<'a>) {
        self.untreated.push((id, instance.clone()));
    }
}

impl<'a> Lowering<'a, '_> {
    pub(crate) fn derivative_intrinsic(&mut self, name: &str, values: &[Value], ty: Type) -> Option<Value> {
        match (name, values) {
            ("detach", _) => Some(self.emit(Op::Derivative(Marker::Detach), ty, values)),
            ("zeroDerivative", _) => Some(self.module.zero(ty).into()),
            ("sumOfDerivatives", &[a, b]) => Some(self.frame.builder.sum_of_floats(&mut self.module, a, b)),
            _ => None,
        }
    }

    /// Fills the current function, which the checker derived from another.
    pub(crate) fn lower_derived(
        &mut self,
        id: FunctionId,
        instance: &Instance<'a>,
        derivation: Derivation,
    ) -> Lowered<()> {
        let original = DeclRef { decl: derivation.original, ..instance.function };
        let Some(direction) = derivation.direction else {
            self.frame.builder.function.inlining = Inlining::Always;
            return self.forward_to(original, &instance.params);
        };
        // The original may have no code at all, if the user gives its derivative.
        let defined = self.checker.implementation(original);
        if let Some(custom) = self.checker.replacement(defined, Replacement::Derivative(direction))
            && self.param_types(custom) == self.param_types(instance.function)
        {
            self.frame.builder.function.inlining = Inlining::Always;
            return self.forward_to(custom, &instance.params);
        }
        for (param, &passed) in self.checker.signature(instance.function.decl).params.iter().zip(&instance.params) {
            let ty = self.checker.substitute(param.ty, original.args);
            self.add_param(passed, ty)?;
        }
        let mut treatment = self.signature_treatment(original, derivation.is_method);
        treatment.has_differentiable_body = true;
        // What has no derivative reaches the original as it was passed here.
        let mut given = instance.params.iter();
        let mut params = SmallVec::<[Passed; 4]>::new();
        for (param, treated) in self.checker.signature(original.decl).params.iter().zip(&treatment.params) {
            let is_dropped = direction == Direction::Backward && treated.pairing != Pairing::Value && !treated.is_read;
            let is_unchanged =
                treated.pairing == Pairing::None && (direction == Direction::Forward || !treated.is_written);
            params.push(match (!is_dropped).then(|| given.next()).flatten() {
                Some(&passed) if is_unchanged => passed,
                _ => self.passed_locally(param.ty, param.mode, original)?,
            });
        }
        let is_trivial = self.find_attribute(defined.decl, Attr::TreatAsDifferentiable).is_some()
            && self.checker.replacement(defined, Replacement::Derivative(direction)).is_none();
        if is_trivial {
            self.lower_zeros(original, &treatment)?;
        }
        let original = self.forwarder(original, &params)?;
        self.differentiation.derivatives.functions.insert(original, treatment);
        self.differentiation.derivatives.requests.insert(id, Request { original, direction, is_trivial });
        self.frame.builder.terminate(Op::Unreachable, &[]);
        Ok(())
    }

    /// Lowers the `dzero` of each struct among a function's differentiable outputs.
    fn lower_zeros(&mut self, function: DeclRef<'a>, treatment: &Treatment) -> Lowered<()> {
        let signature = self.checker.signature(function.decl);
        let params = signature.params.iter().zip(&treatment.params);
        let outputs =
            params.filter(|(_, param)| param.pairing == Pairing::Value && param.is_written).map(|(param, _)| param.ty);
        for ty in outputs.chain(treatment.has_differentiable_result.then_some(signature.result)) {
            let ty = self.checker.substitute(ty, function.args);
            if let (TyKind::Struct(_), Some(function)) =
                (self.checker.kind(ty), self.checker.core_function("__dzero", &[ty]))
            {
                let (ty, dzero) =
                    (self.lower_type(ty)?, self.instance(Instance { function, params: SmallVec::new() })?);
                self.differentiation.derivatives.zeros.insert(ty, dzero);
            }
        }
        Ok(())
    }

    fn param_types(&mut self, function: DeclRef<'a>) -> Vec<(Ty, Mode)> {
        let params = self.checker.signature(function.decl).params.iter();
        params.map(|param| (self.checker.substitute(param.ty, function.args), param.mode)).collect()
    }

    /// How an argument is passed if it is a value or a local variable.
    fn passed_locally(&mut self, ty: Ty, mode: Mode, function: DeclRef<'a>) -> Lowered<Passed> {
        let ty = self.checker.substitute(ty, function.args);
        let ty = self.lower_type(ty)?;
        Ok(if mode == Mode::In {
            Passed::Value(ty)
        } else {
            Passed::Address(self.module.types.pointer(ty, Space::Function))
        })
    }

    /// A function that does what a call of `callee` does, even if that is an intrinsic or a dispatch.
    fn forwarder(&mut self, callee: DeclRef<'a>, params: &[Passed]) -> Lowered<FunctionId> {
        let result = self.checker.signature(callee.decl).result;
        let result = self.checker.substitute(result, callee.args);
        let result = self.lower_type(result)?;
        let id = self.declare_helper(self.checker.name(callee.decl), result);
        self.build(id, |this| this.forward_to(callee, params))?;
        Ok(id)
    }

    fn forward_to(&mut self, callee: DeclRef<'a>, params: &[Passed]) -> Lowered<()> {
        let mut args = Arguments::new();
        for (param, &passed) in self.checker.signature(callee.decl).params.iter().zip(params) {
            let ty = self.checker.substitute(param.ty, callee.args);
            args.push(Argument { place: self.add_param(passed, ty)?.1, span: self.frame.builder.span });
        }
        let result = self.call(callee, &args)?;
        self.read(&result).map(|result| self.return_value(result))
    }

    fn signature_treatment(&mut self, function: DeclRef<'a>, is_method: bool) -> Treatment {
        let (pairings, result) = self.checker.pairings(function.decl, is_method);
        let params = self.checker.signature(function.decl).params.iter().zip(pairings);
        let params = params.map(|(param, pairing)| Parameter {
            pairing,
            is_read: param.mode != Mode::Out,
            is_written: !matches!(param.mode, Mode::In | Mode::ConstRef),
        });
        Treatment {
            params: params.collect(),
            has_differentiable_result: result == Pairing::Value,
            returns_location: result == Pairing::Location,
            ..Treatment::default()
        }
    }

    /// Gives each instance its treatment, and tells whether any lacked one.
    pub(crate) fn extend_derivatives(&mut self) -> bool {
        if !self.differentiation.is_needed() || self.diagnostics.has_errors() {
            return false;
        }
        let untreated = std::mem::take(&mut self.differentiation.untreated);
        !untreated.is_empty() && untreated.iter().try_for_each(|(id, instance)| self.treat(*id, instance)).is_ok()
    }

    fn treat(&mut self, id: FunctionId, instance: &Instance<'a>) -> Lowered<()> {
        let function = instance.function;
        let mut treatment = self.signature_treatment(function, false);
        treatment.has_differentiable_body = self.checker.has_differentiable_body(function.decl, Direction::Forward)
            && self.find_attribute(function.decl, Attr::TreatAsDifferentiable).is_none();
        treatment.forward = self.replacement(instance, &treatment, Replacement::Derivative(Direction::Forward))?;
        treatment.backward = self.replacement(instance, &treatment, Replacement::Derivative(Direction::Backward))?;
        treatment.substitute = self.replacement(instance, &treatment, Replacement::Substitute)?;
        treatment.has_differentiable_body &= !(treatment.returns_location && treatment.forward.is_some());
        // The library's signatures are too generic to say what has a derivative, and its code says it anyway.
        if !self.checker.is_core(function.decl)
            || treatment.forward.or(treatment.backward).or(treatment.substitute).is_some()
        {
            self.differentiation.derivatives.functions.insert(id, treatment);
        }
        Ok(())
    }

    fn replacement(
        &mut self,
        instance: &Instance<'a>,
        treatment: &Treatment,
        role: Replacement,
    ) -> Lowered<Option<FunctionId>> {
        let DeclRef { decl, args } = instance.function;
        let replacement = self.checker.replacement(instance.function, role).or_else(|| {
            let name =
                (role == Replacement::Substitute && self.checker.is_core(decl)).then(|| self.checker.name(decl))?;
            self.checker.core_function(&format!("__substitute_{name}"), args)
        });
        let Some(replacement) = replacement else { return Ok(None) };
        if role == Replacement::Substitute {
            return self.forwarder(replacement, &instance.params).map(Some);
        }
        let is_backward = role == Replacement::Derivative(Direction::Backward);
        let originals = treatment.params.iter().zip(&instance.params);
        let mut originals =
            originals.filter(|(param, _)| !is_backward || param.pairing == Pairing::Value || param.is_read);
        let mut params = SmallVec::<[Passed; 4]>::new();
        for param in self.checker.signature(replacement.decl).params {
            params.push(match originals.next() {
                Some((original, &passed))
                    if original.pairing == Pairing::None
                        && matches!(passed, Passed::Address(_)) == (param.mode != Mode::In) =>
                {
                    passed
                }
                _ => self.passed_locally(param.ty, param.mode, replacement)?,
            });
        }
        self.forwarder(replacement, &params).map(Some)
    }

    /// Makes the derivatives, once all that they could call has its code.
    pub(crate) fn differentiate(&mut self) -> Lowered<()> {
        if !self.differentiation.is_needed() || self.diagnostics.has_errors() {
            return Ok(());
        }
        self.lower_maths_rules()?;
        let mut types: Vec<(Ty, Type)> = self.types.iter().map(|(&ty, &lowered)| (ty, lowered)).collect();
        types.sort_unstable();
        for (ty, lowered) in types {
            let count = self.module.types.as_struct(lowered).map(|definition| definition.fields.len());
            let fields = self.checker.derivative_fields(ty).filter(|fields| Some(fields.len()) == count);
            self.differentiation.derivatives.fields.extend(fields.map(|fields| (lowered, fields)));
        }
        if !self.diagnostics.has_errors() {
            verlan_ir::autodiff::differentiate(
                &mut self.module,
                &self.differentiation.derivatives,
                self.options,
                self.diagnostics,
            );
            self.instances.adopt_functions(self.module.functions.len());
        }
        Ok(())
    }

    /// Lowers the library's rules for the maths that derivatives can reach, the rules' own included.
    fn lower_maths_rules(&mut self) -> Lowered<()> {
        let mut pending: Vec<FunctionId> = self.differentiation.derivatives.requests.keys().copied().collect();
        pending.sort_unstable();
        let (mut seen, mut ruled) = (FxHashSet::default(), FxHashSet::default());
        while let Some(id) = pending.pop() {
            if !seen.insert(id) {
                continue;
            }
            let derivatives = &self.differentiation.derivatives;
            pending.extend(derivatives.requests.get(&id).map(|request| request.original));
            if let Some(treatment) = derivatives.functions.get(&id) {
                pending.extend([treatment.forward, treatment.substitute].into_iter().flatten());
                if !treatment.has_differentiable_body {
                    continue;
                }
            }
            let function = &self.module.functions[id];
            let mut uses = Vec::new();
            for inst in function.walk() {
                match (function.insts[inst].op, function.operands(inst)) {
                    (Op::Math(op), operands) => {
                        uses.push((op, self.module.type_of(function, operands[0]), operands.len()))
                    }
                    (op, _) => pending.extend(op.callee()),
                }
            }
            for (op, ty, count) in uses.into_iter().filter(|&it| ruled.insert(it)) {
                self.lower_rules_of(op, ty, count, &mut pending)?;
            }
        }
        Ok(())
    }

    fn lower_rules_of(
        &mut self,
        op: MathOp,
        ty: Type,
        operand_count: usize,
        made: &mut Vec<FunctionId>,
    ) -> Lowered<()> {
        let Some(element) = self.module.types.scalar_of(ty).filter(|scalar| scalar.is_float()).map(Ty::scalar) else {
            return Ok(());
        };
        let (name, argument) = match self.module.types[ty] {
            TypeKind::Matrix { rows, .. } => (format!("{}{rows}", op.name()), element),
            TypeKind::Vector(_, count) => {
                let count = self.checker.intern(TyKind::Int(count.into()));
                (op.name().into(), self.checker.intern(TyKind::Vector(element, count)))
            }
            _ => (op.name().into(), element),
        };
        if let Some(expansion) = self.lower_rule(&format!("__expanded_{name}"), argument)? {
            self.differentiation.derivatives.expansions.insert((op, ty), expansion);
            made.push(expansion);
        }
        for position in 0..operand_count {
            if let Some(partial) = self.lower_rule(&format!("__partial{position}_{name}"), argument)? {
                self.differentiation.derivatives.partials.insert((op, position, ty), partial);
                made.push(partial);
            }
        }
        Ok(())
    }

    fn lower_rule(&mut self, name: &str, argument: Ty) -> Lowered<Option<FunctionId>> {
        let Some(function) = self.checker.core_function(name, &[argument]) else { return Ok(None) };
        let params = self.checker.signature(function.decl).params.iter();
        let params = params.map(|param| self.passed_locally(param.ty, param.mode, function)).collect::<Lowered<_>>()?;
        let id = self.instance(Instance { function, params })?;
        self.lower_pending();
        Ok(Some(id))
    }
}
