//! Ray queries and hit objects, which a target can neither load nor store.
//!
//! A copy of one is another name for the same object, so the variables that copies connect become one variable.

use rustc_hash::FxHashMap;

use super::type_facts::is_uncopyable;
use crate::{Function, FunctionId, Inst, Module, Op, Value};

/// Tells whether the function had any copy.
pub(super) fn merge_copies(module: &mut Module, id: FunctionId) -> bool {
    let function = &module.functions[id];
    let is_object = |value: Value| is_uncopyable(&module.types, module.type_of(function, value));
    let mut same = SameObject::default();
    let mut copies = Vec::new();
    for inst in function.walk() {
        let operands = function.operands(inst);
        let receivers: &[Inst] = match function.insts[inst].op {
            Op::Exit(control) => &function.controls[control].results,
            Op::Repeat(control) | Op::Control(control) => {
                &function.regions[function.controls[control].regions[0]].params
            }
            Op::Load if is_object(inst.into()) => {
                same.join(function, inst.into(), operands[0]);
                &[]
            }
            Op::Store if is_object(operands[1]) => {
                if operands[1].as_inst().is_some() {
                    same.join(function, operands[1], operands[0]);
                }
                copies.push(inst);
                &[]
            }
            _ => &[],
        };
        for (&receiver, &operand) in
            receivers.iter().zip(operands).filter(|&(_, &operand)| operand.as_inst().is_some() && is_object(operand))
        {
            same.join(function, receiver.into(), operand);
        }
    }
    if copies.is_empty() {
        return false;
    }
    let function = &mut module.functions[id];
    let variables: Vec<Inst> = function
        .walk()
        .filter(|&inst| function.insts[inst].op == Op::Local && same.leaders.contains_key(&inst.into()))
        .collect();
    for region in function.regions.items_mut() {
        region.insts.retain(|inst| !copies.contains(inst) && !variables.contains(inst));
    }
    // The one variable must be in scope wherever any of its names was.
    function.regions[function.body].insts.splice(0..0, variables.iter().copied());
    function.replace_uses(
        &variables
            .iter()
            .map(|&variable| (variable.into(), same.leader(variable.into())))
            .filter(|(from, to)| from != to)
            .collect(),
    );
    true
}

/// Sets of values and addresses. A set's leader is a global if it has one, and otherwise a local variable.
#[derive(Default)]
struct SameObject {
    leaders: FxHashMap<Value, Value>,
}

impl SameObject {
    fn leader(&mut self, mut value: Value) -> Value {
        loop {
            let next = *self.leaders.entry(value).or_insert(value);
            if next == value {
                return value;
            }
            value = next;
        }
    }

    fn join(&mut self, function: &Function, a: Value, b: Value) {
        let rank = |value| match function.definition(value) {
            None => 2,
            Some((op, _)) => u8::from(op == Op::Local),
        };
        let (a, b) = (self.leader(a), self.leader(b));
        let (follower, leader) = if rank(a) <= rank(b) { (a, b) } else { (b, a) };
        self.leaders.insert(follower, leader);
    }
}
