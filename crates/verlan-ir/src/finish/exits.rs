//! Turns an exit of several levels into exits of one.
//!
//! The exit leaves the innermost construct that it can, with a flag and its values as extra results, and a test after
//! that construct goes on from there. What ran before the exit stays where it is, so invocations meet as they did.

use smallvec::smallvec;
use verlan_base::{Number, Span};

use crate::function::Hint;
use crate::{Builder, Control, ControlId, ControlKind, Function, Inst, Module, Op, Region, RegionId, Type, Value};

pub(super) fn shorten(module: &mut Module, builder: &mut Builder) {
    let function = &mut builder.function;
    let mut is_left_from_within = vec![false; function.controls.len()];
    find_deep_exits(function, function.body, None, &mut is_left_from_within);
    for inst in function.walk().collect::<Vec<_>>() {
        if let Op::Control(id) = function.insts[inst].op
            && is_left_from_within[id.0 as usize]
            && function.controls[id].kind == ControlKind::If
        {
            wrap_in_block(function, inst, id);
        }
    }
    let body = function.body;
    Shortener { module, builder, open: Vec::new() }.region(body);
}

fn find_deep_exits(function: &Function, region: RegionId, owner: Option<ControlId>, found: &mut [bool]) {
    for &inst in &function.regions[region].insts {
        match function.insts[inst].op {
            Op::Exit(target) if Some(target) != owner => found[target.0 as usize] = true,
            Op::Control(id) => function.controls[id]
                .regions
                .iter()
                .for_each(|&inner| find_deep_exits(function, inner, Some(id), found)),
            _ => {}
        }
    }
}

/// The construct becomes a block around an `If` that nothing leaves, so its exits need no change.
fn wrap_in_block(function: &mut Function, inst: Inst, id: ControlId) {
    let (span, condition) = (function.insts[inst].span, function.operands(inst)[0]);
    let branch = function.controls.push(Control { results: Vec::new(), ..function.controls[id].clone() });
    let insts = vec![
        function.add_inst(Op::Control(branch), Type::VOID, &[condition], span),
        function.add_inst(Op::Unreachable, Type::VOID, &[], Span::NONE),
    ];
    let region = function.regions.push(Region { params: Vec::new(), insts });
    let block = &mut function.controls[id];
    (block.kind, block.regions, block.hint) = (ControlKind::Block, smallvec![region], Hint::None);
    function.set_operands(inst, &[]);
}

struct Shortener<'a> {
    module: &'a mut Module,
    builder: &'a mut Builder,
    /// The enclosing constructs other than `If`s, outermost first.
    open: Vec<Open>,
}

struct Open {
    control: ControlId,
    own_exits: Vec<Inst>,
    /// Exits that must stop here on their way further out.
    passing_exits: Vec<Inst>,
}

impl Shortener<'_> {
    fn region(&mut self, region: RegionId) {
        for inst in std::mem::take(&mut self.builder.function.regions[region].insts) {
            self.builder.function.regions[region].insts.push(inst);
            match self.builder.function.insts[inst].op {
                Op::Exit(target) => self.note_exit(inst, target),
                Op::Control(id) => {
                    let is_if = self.builder.function.controls[id].kind == ControlKind::If;
                    if !is_if {
                        self.open.push(Open { control: id, own_exits: Vec::new(), passing_exits: Vec::new() });
                    }
                    self.builder.function.controls[id].regions.clone().into_iter().for_each(|inner| self.region(inner));
                    (self.builder.region, self.builder.span) = (region, self.builder.function.insts[inst].span);
                    if let Some(open) = self.open.pop_if(|_| !is_if) {
                        self.relay(open);
                    }
                    if self.builder.is_terminated() {
                        break;
                    }
                }
                _ => {}
            }
        }
    }

    fn note_exit(&mut self, inst: Inst, target: ControlId) {
        let controls = &self.builder.function.controls;
        if controls[target].kind == ControlKind::If {
            return;
        }
        let is_loop = |id: ControlId| matches!(controls[id].kind, ControlKind::Loop { .. });
        // One branch can leave the innermost loop from anywhere in it.
        let reached = self.open.iter_mut().rev().find(|open| !is_loop(target) || is_loop(open.control));
        match reached.expect("the target encloses its exit") {
            open if open.control == target => open.own_exits.push(inst),
            open => open.passing_exits.push(inst),
        }
    }

    /// Stops the passing exits at the construct that was just appended, and continues them after it.
    fn relay(&mut self, Open { control, own_exits, passing_exits }: Open) {
        let mut targets: Vec<Op> = Vec::new();
        for &exit in &passing_exits {
            let op = self.builder.function.insts[exit].op;
            if !targets.contains(&op) {
                targets.push(op);
            }
        }
        if targets.is_empty() {
            return;
        }
        let mut exits: Vec<(Inst, Op, Vec<Value>)> = Vec::new();
        for &exit in own_exits.iter().chain(&passing_exits) {
            exits.push((exit, self.builder.function.insts[exit].op, Vec::new()));
        }
        let results = self.builder.function.controls[control].results.clone();
        self.pad(&mut exits, Op::Exit(control), &results);
        for (position, &op) in targets.iter().enumerate() {
            let Op::Exit(target) = op else { continue };
            let results = self.builder.function.controls[target].results.clone();
            self.pad(&mut exits, op, &results);
            let add_result = |&result: &Inst| self.builder.add_result(control, self.builder.function.insts[result].ty);
            let values: Vec<Value> = results.iter().map(add_result).collect();
            if own_exits.is_empty() && position + 1 == targets.len() {
                let onward = self.builder.push(op, Type::VOID, &values);
                self.note_exit(onward, target);
                break;
            }
            for (_, own, operands) in &mut exits {
                operands.push(self.module.constants.number(Number::from_bool(*own == op)).into());
            }
            let (outer, flag) = (self.builder.region, self.builder.add_result(control, Type::BOOL));
            let test = self.builder.control(ControlKind::If, &[flag], Hint::None);
            self.builder.enter(test, 0);
            let onward = self.builder.push(op, Type::VOID, &values);
            self.note_exit(onward, target);
            self.builder.enter(test, 1);
            self.builder.terminate(Op::Exit(test), &[]);
            self.builder.region = outer;
        }
        for (exit, _, operands) in exits {
            self.builder.function.insts[exit].op = Op::Exit(control);
            self.builder.function.set_operands(exit, &operands);
        }
    }

    /// Adds operands for `results`: its own for an exit that is `op`, and undefined ones for any other.
    fn pad(&mut self, exits: &mut [(Inst, Op, Vec<Value>)], op: Op, results: &[Inst]) {
        let function = &self.builder.function;
        for (exit, own, operands) in exits {
            if *own == op {
                operands.extend(function.operands(*exit));
            } else {
                operands.extend(
                    results.iter().map(|&result| Value::from(self.module.undefined(function.insts[result].ty))),
                );
            }
        }
    }
}
