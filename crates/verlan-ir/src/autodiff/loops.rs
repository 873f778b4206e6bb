//! Counted loops: their induction variables, and how often they run.

use verlan_base::{BinaryOp, Number};

use crate::{ControlId, ControlKind, Function, Inst, Module, Op, Value};

/// Counting a loop's iterations stops here.
const MAX_COUNTED_ITERATIONS: u32 = 1 << 20;

/// A loop's parameter that an operation with a constant changes in each iteration.
#[derive(Clone, Copy)]
pub(super) struct Induction {
    pub initial: Value,
    pub op: BinaryOp,
    pub step: Value,
    next: Value,
}

/// One that can be computed from the number of the iteration. `owner` is the loop's instruction.
pub(super) fn linear_induction(module: &Module, function: &Function, owner: Inst, param: Value) -> Option<Induction> {
    let induction = induction(module, function, owner, param)?;
    (matches!(induction.op, BinaryOp::Add | BinaryOp::Sub) && module.as_number(induction.step)?.scalar.is_integer())
        .then_some(induction)
}

fn induction(module: &Module, function: &Function, owner: Inst, param: Value) -> Option<Induction> {
    let Op::Control(id) = function.insts[owner].op else { return None };
    let body = function.controls[id].regions[0];
    let position = function.regions[body].params.iter().position(|&own| param == own.into())?;
    let next = function.operands(function.terminator(body))[position];
    match function.definition(next)? {
        (Op::Binary(op), &[from, step]) if from == param && module.as_number(step).is_some() => {
            Some(Induction { initial: function.operands(owner)[position], op, step, next })
        }
        _ => None,
    }
}

/// The number, from zero, of the last iteration in which `test` can leave the loop, and whether that is exact. A
/// device may round a float counter otherwise, so that gets one to spare.
pub(super) fn last_iteration(
    module: &Module,
    function: &Function,
    owner: Inst,
    id: ControlId,
    test: Inst,
) -> Option<(u32, bool)> {
    let Op::Control(branch) = function.insts[test].op else { return None };
    let branch = &function.controls[branch];
    let only_leaves =
        |&region| matches!(function.regions[region].insts[..], [exit] if function.insts[exit].op == Op::Exit(id));
    let leaves_if = branch.regions.iter().position(only_leaves).filter(|_| branch.kind == ControlKind::If)? == 0;
    let (Op::Binary(comparison), &[left, right]) = function.definition(function.operands(test)[0])? else {
        return None;
    };
    let (counter, limit) = if right.as_constant().is_some() { (left, right) } else { (right, left) };
    let limit = module.as_number(limit)?;
    let params = &function.regions[function.controls[id].regions[0]].params;
    let induction = params.iter().find_map(|&param| {
        induction(module, function, owner, param.into())
            .filter(|induction| counter == param.into() || counter == induction.next)
    })?;
    let step = module.as_number(induction.step)?;
    let advance = |number: &Number| number.binary(induction.op, step);
    let leaves = |number: Number| {
        let outcome = if counter == left { number.binary(comparison, limit) } else { limit.binary(comparison, number) };
        outcome.is_some_and(|outcome| outcome.is_true() == leaves_if)
    };
    let tested = std::iter::successors(module.as_number(induction.initial), advance)
        .skip(usize::from(counter == induction.next));
    let (last, is_exact) =
        (tested.take(MAX_COUNTED_ITERATIONS as usize).position(leaves)? as u32, step.scalar.is_integer());
    Some(if is_exact { (last, true) } else { (last + 1, false) })
}
