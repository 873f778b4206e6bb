//! Rebuilds a function in one walk that inlines, promotes variables, folds, numbers values and unrolls.
//!
//! This file has the walk and plain instructions; `memory` has variables and loads, and `control` has constructs.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;
use verlan_base::{Attr, Id, IdVec, Span};

use super::Context;
use super::control::Target;
use super::variables::Plan;
use crate::autodiff::Marker;
use crate::{Builder, ControlId, Function, FunctionId, Inst, Module, Op, RegionId, Type, Value};

pub(super) type Values = SmallVec<[Value; 4]>;

pub(super) struct Simplifier<'a> {
    pub module: &'a mut Module,
    pub context: &'a mut Context,
    /// The module's functions, which it is without for now.
    pub functions: &'a IdVec<FunctionId, Function>,
    pub id: FunctionId,
    pub out: Builder,
    /// The current content of each of the plan's slots.
    pub slots: Vec<Value>,
    /// Empty unless values are named for debuggers.
    pub slot_names: FxHashMap<usize, &'a str>,
    pub named: FxHashSet<(Inst, &'a str)>,
    /// The constructs and inlined calls that enclose the current instruction, outermost first.
    pub targets: Vec<Target<'a>>,
    /// Instructions of regions that have ended.
    hidden: Vec<bool>,
    /// By a hash of the operation: its last occurrence, and the `epoch` then.
    numbered: FxHashMap<u64, (Inst, u32)>,
    /// Changes whenever memory may have.
    pub epoch: u32,
    /// Loop parameters that turned out never to change.
    pub aliases: FxHashMap<Value, Value>,
    /// The outermost of `targets` to which a branch was found not to be taken.
    pub decided_target: usize,
    pub decided_comparisons: usize,
    /// How many instructions have been walked.
    pub work: usize,
    /// Another walk would find more to do.
    pub again: bool,
}

/// The function being read: the one that is rebuilt, or one that is inlined into it.
pub(super) struct Frame<'a> {
    pub source: &'a Function,
    pub plan: &'a Plan,
    pub values: IdVec<Inst, Value>,
    /// Positions in `targets`.
    pub targets: IdVec<ControlId, usize>,
    /// Loops that could not be unrolled.
    pub rolled: SmallVec<[ControlId; 2]>,
    pub call: Option<InlinedCall>,
}

#[derive(Clone, Copy)]
pub(super) struct InlinedCall {
    target: usize,
    span: Span,
    precise: bool,
}

/// How a region ends.
pub(super) enum Ending {
    /// The output has its terminator.
    Terminated,
    /// With a `Repeat` of these values, which is not in the output yet.
    Repeats(Vec<Value>),
}

/// The new function, and whether it is worth another walk.
pub(super) fn simplify(
    module: &mut Module,
    context: &mut Context,
    functions: &IdVec<FunctionId, Function>,
    id: FunctionId,
    plan: &Plan,
) -> (Function, bool) {
    let source = &functions[id];
    let mut function = Function::new(source.name.clone(), source.result, source.span);
    (function.inlining, function.annotations) = (source.inlining, source.annotations.clone());
    function.reserve_like(source);
    let nothing: Value = module.undefined(Type::VOID).into();
    let mut simplifier = Simplifier {
        module,
        context,
        functions,
        id,
        out: Builder::new(function),
        slots: vec![nothing; plan.slot_count as usize],
        slot_names: FxHashMap::default(),
        named: FxHashSet::default(),
        targets: Vec::new(),
        hidden: Vec::new(),
        numbered: FxHashMap::with_capacity_and_hasher(source.insts.len(), FxBuildHasher),
        epoch: 0,
        aliases: FxHashMap::default(),
        decided_target: usize::MAX,
        decided_comparisons: 0,
        work: 0,
        again: false,
    };
    let mut frame = Frame::new(source, plan, nothing, None);
    for &param in source.params() {
        simplifier.out.span = source.insts[param].span;
        frame.values[param] = simplifier.out.add_param(source.insts[param].ty);
    }
    simplifier.name_slots(&frame);
    simplifier.region(&mut frame, source.body);
    simplifier.copy_names(&frame);
    simplifier.out.function.replace_uses(&simplifier.aliases);
    (simplifier.out.function, simplifier.again)
}

impl<'a> Frame<'a> {
    fn new(source: &'a Function, plan: &'a Plan, filler: Value, call: Option<InlinedCall>) -> Frame<'a> {
        let values = IdVec::filled(filler, source.insts.len());
        Frame { source, plan, values, targets: IdVec::filled(0, source.controls.len()), rolled: SmallVec::new(), call }
    }

    #[inline]
    pub fn value(&self, value: Value) -> Value {
        value.as_inst().map_or(value, |inst| self.values[inst])
    }

    #[inline]
    pub fn operands(&self, inst: Inst) -> Values {
        let (operands, mut few) = (self.source.operands(inst), [inst.into(); 4]);
        if operands.len() > few.len() {
            return Values::from_vec(operands.iter().map(|&operand| self.value(operand)).collect());
        }
        few.iter_mut().zip(operands).for_each(|(place, &operand)| *place = self.value(operand));
        Values::from_buf_and_len(few, operands.len())
    }
}

impl<'a> Simplifier<'a> {
    pub fn region(&mut self, frame: &mut Frame<'a>, region: RegionId) -> Ending {
        let source = frame.source;
        let insts = &source.regions[region].insts;
        self.work += insts.len();
        for (position, &inst) in insts.iter().enumerate() {
            let data = &source.insts[inst];
            (self.out.span, self.out.precise) = match frame.call {
                Some(call) => (data.span.or(call.span), data.precise || call.precise),
                None => (data.span, data.precise),
            };
            self.out.relaxed = data.relaxed;
            let then_returns = |results: &[Inst]| {
                let next = insts[position + 1];
                source.insts[next].op == Op::Return
                    && !self.context.is_for_derivatives
                    && source.operands(next).iter().copied().eq(results.iter().map(|&result| result.into()))
            };
            let continues = match data.op {
                Op::Control(control) => {
                    let returns = frame.call.is_none() && then_returns(&source.controls[control].results);
                    self.control(frame, inst, control, returns)
                }
                Op::Call(callee) if frame.call.is_none() && self.should_inline(callee) => {
                    let results: &[Inst] = if data.ty == Type::VOID { &[] } else { &[inst] };
                    self.inline(frame, inst, callee, then_returns(results))
                }
                Op::Repeat(_) => return Ending::Repeats(frame.operands(inst).into_vec()),
                Op::Exit(control) => self.exit(frame.targets[control], &frame.operands(inst)),
                Op::Return if frame.call.is_some() => {
                    self.exit(frame.call.map_or(0, |call| call.target), &frame.operands(inst))
                }
                Op::Return | Op::Unreachable => {
                    self.out.push(data.op, Type::VOID, &frame.operands(inst));
                    false
                }
                _ => {
                    if !self.access_variable(frame, inst) {
                        frame.values[inst] = self.operation(data.op, data.ty, &frame.operands(inst));
                    }
                    true
                }
            };
            if !continues {
                break;
            }
        }
        Ending::Terminated
    }

    /// Emits an instruction that is not control flow, or finds its value.
    pub fn operation(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        if let Some(value) = self.out.fold(self.module, op, ty, operands) {
            self.decided_comparisons += usize::from(matches!(op, Op::Binary(op) if op.is_comparison()));
            return value;
        }
        let simpler = match (op, operands) {
            (Op::InStage(stage), _) => self.context.stage_of(self.module, self.id).map(|own| self.truth(own == stage)),
            (Op::StaticAssert, &[test, ..]) => self.module.as_number(test).filter(|test| test.is_true()).map(|_| test),
            (Op::Derivative(Marker::Detach | Marker::Lose), &[value]) => {
                let is_needed =
                    self.context.is_for_derivatives && self.context.facts.of(&self.module.types, ty).has_float;
                (!is_needed || value.as_constant().is_some()).then_some(value)
            }
            (Op::Extract(_) | Op::ExtractDynamic, _) if self.context.is_for_derivatives => {
                self.part_of_detached(op, ty, operands)
            }
            (Op::Call(callee), _) if !self.context.is_for_derivatives => {
                self.call_with_whole_variables(callee, ty, operands)
            }
            _ => self.simplify_access(op, ty, operands),
        };
        simpler.unwrap_or_else(|| self.numbered(op, ty, operands))
    }

    /// Keeps a mark from hiding the constants and resources within a struct.
    fn part_of_detached(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        let (detach @ Op::Derivative(Marker::Detach | Marker::Lose), &[whole]) =
            self.out.function.definition(operands[0])?
        else {
            return self.simplify_access(op, ty, operands);
        };
        let part = self.operation(op, ty, &[&[whole], &operands[1..]].concat());
        self.out.span = self.out.function.insts[operands[0].as_inst()?].span;
        Some(self.operation(detach, ty, &[part]))
    }

    fn truth(&mut self, value: bool) -> Value {
        self.module.constants.number(verlan_base::Number::from_bool(value)).into()
    }

    /// Emits an instruction, unless an equal one is in scope and must give the same result.
    pub fn numbered(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let inst = self.out.push(op, ty, operands);
        let function = &mut self.out.function;
        let effects = self.module.effects(function, inst);
        if effects.writes || effects.convergent || op == Op::Local {
            self.epoch += u32::from(effects.writes);
            return inst.into();
        }
        let key = FxBuildHasher.hash_one((op, ty, operands));
        let last = self.numbered.entry(key).or_insert((inst, self.epoch));
        let (earlier, epoch) = *last;
        if earlier != inst
            && self.hidden.get(earlier.index()) != Some(&true)
            && (epoch == self.epoch || !effects.reads)
            && (function.insts[earlier].op, function.insts[earlier].ty) == (op, ty)
            && function.operands(earlier) == operands
        {
            function.insts[earlier].precise |= self.out.precise;
            function.insts[earlier].relaxed &= self.out.relaxed;
            function.insts.items_mut().pop();
            function.regions[self.out.region].insts.pop();
            return earlier.into();
        }
        *last = (inst, self.epoch);
        inst.into()
    }

    /// Takes the values of these instructions out of scope.
    pub fn hide(&mut self, insts: &[Inst]) {
        let function = &self.out.function;
        self.hidden.resize(function.insts.len(), false);
        for &inst in insts {
            self.hidden[inst.index()] = true;
            if let Op::Control(control) = function.insts[inst].op {
                function.controls[control].results.iter().for_each(|result| self.hidden[result.index()] = true);
            }
        }
    }

    /// Brings plain instructions back into scope.
    pub fn reveal(&mut self, insts: &[Inst]) {
        insts.iter().for_each(|inst| self.hidden[inst.index()] = false);
    }

    pub fn is_in_scope(&self, value: Value) -> bool {
        value.as_inst().is_none_or(|inst| self.hidden.get(inst.index()) != Some(&true))
    }

    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(&alias) = self.aliases.get(&value) {
            value = alias;
        }
        value
    }

    fn should_inline(&self, callee: FunctionId) -> bool {
        self.work < super::MAX_INSTRUCTIONS && self.context.should_inline(self.id, callee)
    }

    /// Tells whether execution goes on after the call.
    fn inline(&mut self, caller: &mut Frame<'a>, call: Inst, callee: FunctionId, returns: bool) -> bool {
        let source = &self.functions[callee];
        let inlined = InlinedCall { target: self.targets.len(), span: self.out.span, precise: self.out.precise };
        let mut frame = Frame::new(source, caller.plan, self.module.undefined(Type::VOID).into(), Some(inlined));
        for (&param, argument) in source.params().iter().zip(caller.operands(call)) {
            frame.values[param] = argument;
        }
        let start = self.open(&[], returns);
        self.region(&mut frame, source.body);
        self.out.span = inlined.span;
        self.copy_names(&frame);
        self.inherit_requirements(source);
        let Some(results) = self.close_block(start) else { return false };
        if let Some(&result) = results.first() {
            caller.values[call] = result;
        }
        true
    }

    /// What a function asks of the module still holds once it is inlined.
    fn inherit_requirements(&mut self, callee: &Function) {
        let own = &mut self.out.function.annotations.0;
        for annotation in &callee.annotations.0 {
            if matches!(annotation.attr, Attr::VkExtCapability | Attr::VkExtExtension | Attr::VkSpvExecutionMode)
                && !own.iter().any(|other| (other.attr, other.span) == (annotation.attr, annotation.span))
            {
                own.push(annotation.clone());
            }
        }
    }
}
