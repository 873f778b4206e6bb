//! What the reverse sweep needs from the forward sweep: values, and the path that control took.
//!
//! Each such thing gets a local variable, with a dimension for each loop around it. Within loops, what has no effect
//! and reads nothing that changes is computed again instead.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use verlan_base::{BinaryOp, Code, Diagnostic, IdVec, Scalar, Span};

use super::reverse::Reverse;
use super::{Marker, loops};
use crate::types::Length;
use crate::{ControlId, ControlKind, Inst, Op, RegionId, Space, Type, TypeKind, Value, codes};

/// How long a chain of operations is computed again before one of them is stored.
const MAX_RECOMPUTED_DEPTH: usize = 48;
/// The most entries in one stored value's array.
const MAX_TAPE_LENGTH: u64 = 1 << 22;

/// Something that the forward sweep records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Record {
    Value(Inst),
    /// How many of a region's escaping constructs were passed. For a loop's body, it is of the last iteration.
    Progress(RegionId),
    LastIteration(ControlId),
}

/// Where an instruction is in the forward sweep.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub region: RegionId,
    /// A run of a region's instructions that are all executed if the first is.
    pub stretch: u32,
    pub innermost_loop: Option<ControlId>,
}

#[derive(Clone, Debug)]
pub(super) struct Loop {
    pub inst: Inst,
    pub outer: Option<ControlId>,
    /// The number of its last iteration, if that is always the same.
    pub exact_last: Option<u32>,
    pub max_last: Option<u32>,
    /// The number of the current iteration, in the sweep that is being written.
    pub iteration: Option<Value>,
}

#[derive(Default)]
pub(super) struct Tape {
    pub places: IdVec<Inst, Place>,
    pub loops: FxHashMap<ControlId, Loop>,
    /// The constructs that an exit can pass out of.
    pub escaping: IdVec<ControlId, bool>,
    /// What each variable passed to a function with a user's derivative held: before the call, unless it is `out`.
    pub contents: FxHashMap<(Inst, usize), Value>,
    /// Each record's variable, and the innermost loop that indexes it.
    variables: BTreeMap<Record, (Inst, Option<ControlId>)>,
}

impl Reverse<'_> {
    /// A value of the forward sweep, for use at the current point of the reverse sweep.
    pub fn primal(&mut self, value: Value) -> Value {
        self.primal_within(value, MAX_RECOMPUTED_DEPTH)
    }

    fn primal_within(&mut self, value: Value, depth: usize) -> Value {
        let Some(inst) = value.as_inst().filter(|&inst| self.tape.places[inst].region != self.to.out.function.body)
        else {
            return value;
        };
        if let Some(&known) = self.primals.get(&inst) {
            return known;
        }
        let (data, within) = (self.to.out.function.insts[inst], self.tape.places[inst].innermost_loop);
        let induction = within.and_then(|id| {
            loops::linear_induction(self.to.module, &self.to.out.function, self.tape.loops[&id].inst, value)
        });
        let result = if let (Some(id), Some(induction)) = (within, induction) {
            let iteration =
                self.to.emit(Op::Convert, data.ty, &[self.tape.loops[&id].iteration.expect("it is being reversed")]);
            let (initial, change) =
                (self.primal(induction.initial), self.to.binary(BinaryOp::Mul, iteration, induction.step));
            self.to.binary(induction.op, initial, change)
        } else if self.is_recomputed(inst, depth) {
            let operands = self.to.out.function.operands(inst).to_vec();
            let operands: Vec<Value> =
                operands.iter().map(|&operand| self.primal_within(operand, depth.saturating_sub(1))).collect();
            self.to.emit(data.op, data.ty, &operands)
        } else {
            self.recorded(Record::Value(inst), data.ty, within)
        };
        self.primals.insert(inst, result);
        self.primal_order.push(inst);
        result
    }

    fn is_recomputed(&mut self, inst: Inst, depth: usize) -> bool {
        let (module, function) = (&*self.to.module, &self.to.out.function);
        let data = &function.insts[inst];
        if data.op.callee().is_some_and(|callee| self.repeated.contains(&callee)) {
            let is_address = |&operand: &Value| {
                module.types.as_pointer(module.type_of(function, operand)).is_some_and(|it| it.space == Space::Function)
            };
            return depth > 0 && !function.operands(inst).iter().any(is_address);
        }
        if matches!(data.op, Op::Placeholder | Op::Local | Op::Derivative(Marker::Checkpoint))
            || module.effects(function, inst) != crate::Effects::default()
        {
            return false;
        }
        if self.facts.of(&module.types, data.ty).is_opaque {
            return true;
        }
        let is_in_loop = |inst: Inst| self.tape.places[inst].innermost_loop.is_some();
        let takes_large_value = function.operands(inst).iter().filter_map(|operand| operand.as_inst()).any(|operand| {
            is_in_loop(operand)
                && matches!(module.types[function.insts[operand].ty], TypeKind::Array(..) | TypeKind::Struct(_))
        });
        is_in_loop(inst) && depth > 0 && !takes_large_value
    }

    /// Reads a record for the current iterations of `within` and the loops around it.
    pub fn recorded(&mut self, record: Record, ty: Type, within: Option<ControlId>) -> Value {
        if !self.tape.variables.contains_key(&record) {
            let (mut array, mut length) = (ty, 1);
            for id in self.loops_around(within) {
                let count = self.iteration_limit(id);
                length = u64::from(count).saturating_mul(length);
                array = self.to.module.types.array(array, Length::Fixed(count));
            }
            if length > MAX_TAPE_LENGTH {
                let message =
                    format!("the backward derivative would store more than the limit of {MAX_TAPE_LENGTH} iterations");
                self.diagnostics.error(Code::LIMIT, self.to.out.span, message);
            }
            let pointer = self.to.module.types.pointer(array, Space::Function);
            self.tape
                .variables
                .insert(record, (self.to.out.function.add_inst(Op::Local, pointer, &[], Span::NONE), within));
        }
        let address = self.address_of(record).expect("it has a variable");
        self.to.load(address)
    }

    /// Innermost first.
    fn loops_around(&self, innermost: Option<ControlId>) -> Vec<ControlId> {
        std::iter::successors(innermost, |id| self.tape.loops[id].outer).collect()
    }

    /// The iteration that only tests and leaves counts too.
    fn iteration_limit(&mut self, id: ControlId) -> u32 {
        let bounded = self.tape.loops.get_mut(&id).expect("a loop");
        let last = bounded.max_last.get_or_insert_with(|| {
            let span = self.to.out.function.insts[bounded.inst].span;
            let error =
                Diagnostic::error(codes::UNBOUNDED_LOOP, span, "the backward derivative needs a bound for this loop");
            self.diagnostics.report(error.help("put `[MaxIters(n)]` before the loop"));
            0
        });
        last.saturating_add(1)
    }

    fn address_of(&mut self, record: Record) -> Option<Value> {
        let &(variable, within) = self.tape.variables.get(&record)?;
        let loops = self.loops_around(within);
        let index = |address, id: ControlId| {
            self.to.out.element(self.to.module, address, self.tape.loops[&id].iteration.expect("the loop is open"))
        };
        Some(loops.into_iter().rev().fold(variable.into(), index))
    }

    /// Adds the stores of all that the reverse sweep reads to the forward sweep, which is `insts`.
    pub fn write_tape(&mut self, insts: Vec<Inst>) {
        let body = self.to.out.function.body;
        self.to.out.function.regions[body].insts =
            self.tape.variables.values().map(|&(variable, _)| variable).collect();
        self.record_region(body, insts);
    }

    fn record_region(&mut self, region: RegionId, insts: Vec<Inst>) {
        self.to.out.region = region;
        self.to.out.function.regions[region]
            .params
            .clone()
            .into_iter()
            .for_each(|param| self.record(Record::Value(param), param.into()));
        let mut progress = 0;
        self.record_progress(region, progress);
        for inst in insts {
            self.to.out.span = self.to.out.function.insts[inst].span;
            self.to.out.function.regions[region].insts.push(inst);
            self.record(Record::Value(inst), inst.into());
            let Op::Control(id) = self.to.out.function.insts[inst].op else { continue };
            let control = self.to.out.function.controls[id].clone();
            for inner in control.regions {
                let insts = std::mem::take(&mut self.to.out.function.regions[inner].insts);
                if let (ControlKind::Loop { .. }, Some(&repeat)) = (&control.kind, insts.last()) {
                    self.count_iterations(inst, id, repeat);
                }
                self.record_region(inner, insts);
            }
            self.to.out.region = region;
            control.results.into_iter().for_each(|result| self.record(Record::Value(result), result.into()));
            if self.tape.escaping[id] {
                progress += 1;
                self.record_progress(region, progress);
            }
        }
    }

    fn count_iterations(&mut self, owner: Inst, id: ControlId, repeat: Inst) {
        self.to.out.enter(id, 0);
        let iteration = self.to.out.add_param(Type::I32);
        let (zero, one) = (self.to.module.int(Scalar::I32, 0), self.to.module.int(Scalar::I32, 1));
        let next = self.to.binary(BinaryOp::Add, iteration, one);
        for (jump, value) in [(owner, zero), (repeat, next)] {
            let operands = [self.to.out.function.operands(jump), &[value]].concat();
            self.to.out.function.set_operands(jump, &operands);
        }
        self.tape.loops.get_mut(&id).expect("a loop").iteration = Some(iteration);
        self.record(Record::LastIteration(id), iteration);
    }

    fn record_progress(&mut self, region: RegionId, progress: i64) {
        let progress = self.to.module.int(Scalar::I32, progress);
        self.record(Record::Progress(region), progress);
    }

    fn record(&mut self, record: Record, value: Value) {
        if let Some(address) = self.address_of(record) {
            self.to.out.store(address, value);
        }
    }
}
