//! Finds where the text of a function names each value, which decides whether the value needs a variable.

use verlan_base::{BinaryOp, IdVec};
use verlan_ir::{ControlId, ControlKind, Function, Inst, Module, Op, RegionId, Type, TypeKind, Value};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Uses {
    #[default]
    None,
    Once {
        region: RegionId,
        /// The value is only handed to a variable, which has a name already.
        is_assigned: bool,
        /// The next statement stores or returns the value, and does nothing else.
        is_next: bool,
    },
    Many,
}

impl Uses {
    pub fn is_once_in(self, wanted: RegionId) -> bool {
        matches!(self, Uses::Once { region, .. } if region == wanted)
    }
}

pub fn count(module: &Module, function: &Function, has_swizzles: bool) -> IdVec<Inst, Uses> {
    let uses = IdVec::filled(Uses::None, function.insts.len());
    let mut tally = Tally { module, function, has_swizzles, uses };
    tally.region(function.body, function.body);
    tally.uses
}

/// Whether an instruction is not written, since all its users name its operand in its place.
pub fn is_bypassed(op: Op, uses: Uses) -> bool {
    uses == Uses::None && matches!(op, Op::Extract(_) | Op::Convert | Op::Bitcast)
}

struct Tally<'a> {
    module: &'a Module,
    function: &'a Function,
    has_swizzles: bool,
    uses: IdVec<Inst, Uses>,
}

impl Tally<'_> {
    /// Goes backward, so that a value's uses are known when it is reached. They count as being in `home`.
    fn region(&mut self, region: RegionId, home: RegionId) {
        let (module, function) = (self.module, self.function);
        let mut stored = None;
        for &inst in function.regions[region].insts.iter().rev() {
            let (op, operands) = (function.insts[inst].op, function.operands(inst));
            let mut is_assigned = matches!(op, Op::Exit(_) | Op::Repeat(_));
            if let Op::Control(id) = op {
                let passing = passing_arm(function, id);
                for (index, &inner) in function.controls[id].regions.iter().enumerate() {
                    self.region(inner, if passing == Some(index) { region } else { inner });
                }
                is_assigned = matches!(function.controls[id].kind, ControlKind::Loop { .. });
            }
            let is_bypassed = is_bypassed(op, self.uses[inst]);
            if let Uses::Once { is_next, .. } = &mut self.uses[inst] {
                *is_next = stored == Some(inst.into());
            }
            stored = match (op, operands) {
                (Op::Store, &[_, value]) | (Op::Return, &[value]) => Some(value),
                (Op::Field(_) | Op::Element | Op::BufferContent, _) => stored,
                _ => None,
            };
            let mut add = |value: Value| {
                if let Some(used) = value.as_inst() {
                    let is_first = self.uses[used] == Uses::None;
                    self.uses[used] =
                        if is_first { Uses::Once { region: home, is_assigned, is_next: false } } else { Uses::Many };
                }
            };
            match (op, operands) {
                _ if is_bypassed => {}
                // The loop's header spells the counter's next value for itself.
                (Op::Repeat(id), _) => {
                    let counter = counter(function, id).map(|counter| counter.0);
                    let pairs = function.regions[region].params.iter().zip(operands);
                    pairs.filter(|pair| Some(*pair.0) != counter).for_each(|pair| add(*pair.1));
                }
                (Op::Element | Op::ExtractDynamic, &[whole, index]) => {
                    [whole, index_source(module, function, index)].into_iter().for_each(add);
                }
                // A shuffle of one vector names it once.
                (Op::Shuffle(_), &[first, second]) if first == second && takes_only_first(module, function, inst) => {
                    add(first);
                }
                _ => match vector_parts(module, function, inst, self.has_swizzles) {
                    Some(parts) => parts.into_iter().for_each(|part| add(part.0)),
                    None => operands.iter().copied().for_each(add),
                },
            }
        }
    }
}

fn takes_only_first(module: &Module, function: &Function, shuffle: Inst) -> bool {
    let length = |value| module.types.part_count(module.type_of(function, value)).unwrap_or(1);
    let Op::Shuffle(picks) = function.insts[shuffle].op else { return false };
    let given = length(function.operands(shuffle)[0]);
    picks.iter().take(length(shuffle.into()) as usize).all(|&pick| u32::from(pick) < given)
}

/// The parameter of a loop that moves by a constant, and so is assigned in the header, with its next value.
pub fn counter(function: &Function, id: ControlId) -> Option<(Inst, Inst)> {
    use BinaryOp::{Add, Mul, Shl, Shr, Sub};
    let region = function.controls[id].regions[0];
    let (Op::Repeat(_), next_values) = function.definition(function.terminator(region).into())? else {
        return None;
    };
    let counts = |(&param, &next): (&Inst, &Value)| match function.definition(next)? {
        (Op::Binary(Add | Sub | Mul | Shl | Shr), &[left, right])
            if left == param.into() && right.as_constant().is_some() =>
        {
            next.as_inst().filter(|&next| !function.insts[next].precise).map(|next| (param, next))
        }
        _ => None,
    };
    function.regions[region].params.iter().zip(next_values).find_map(counts)
}

/// The arm of an `If` that only gives it its results. Those can be their first values.
pub fn passing_arm(function: &Function, id: ControlId) -> Option<usize> {
    let control = &function.controls[id];
    let passes = |&region: &RegionId| matches!(function.regions[region].insts[..], [only] if function.insts[only].op == Op::Exit(id));
    control.regions.iter().rposition(passes).filter(|_| control.kind == ControlKind::If)
}

/// An index, without the conversion from `uint` that no language needs.
pub fn index_source(module: &Module, function: &Function, index: Value) -> Value {
    match function.definition(index) {
        Some((Op::Convert | Op::Bitcast, &[source]))
            if (module.type_of(function, source), module.type_of(function, index)) == (Type::U32, Type::I32) =>
        {
            source
        }
        _ => index,
    }
}

/// If `inst` makes a vector of its elements: the scalars, or the vectors with the positions that are taken from them.
/// A vector of one scalar has it once.
pub fn vector_parts(
    module: &Module,
    function: &Function,
    inst: Inst,
    has_swizzles: bool,
) -> Option<Vec<(Value, Vec<u8>)>> {
    let (data, operands) = (&function.insts[inst], function.operands(inst));
    if data.op != Op::Construct || !matches!(module.types[data.ty], TypeKind::Vector(..)) {
        return None;
    }
    if operands.iter().all(|&operand| operand == operands[0]) {
        return Some(vec![(operands[0], Vec::new())]);
    }
    let source = |&element: &Value| match function.definition(element)? {
        (Op::Extract(index), &[vector]) if has_swizzles => {
            matches!(module.types[module.type_of(function, vector)], TypeKind::Vector(..))
                .then_some((vector, index as u8))
        }
        _ => None,
    };
    let runs = operands.chunk_by(|a, b| source(a).zip(source(b)).is_some_and(|(a, b)| a.0 == b.0));
    let part = |run: &[Value]| match source(&run[0]).filter(|_| run.len() > 1) {
        Some((vector, _)) => (vector, run.iter().filter_map(source).map(|pick| pick.1).collect()),
        None => (run[0], Vec::new()),
    };
    Some(runs.map(part).collect())
}
