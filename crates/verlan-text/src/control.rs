//! Control flow. A construct's results and a loop's parameters are variables that its exits assign.

use rustc_hash::FxHashSet;
use verlan_base::Number;
use verlan_ir::{ControlId, ControlKind, Function, Inst, Op, RegionId, Type, Value};

use crate::dialect::Dialect;
use crate::expr::{Expr, words};
use crate::loops::Header;
use crate::uses::counter;
use crate::writer::Writer;

/// A construct that is being written.
#[derive(Default)]
pub struct Construct {
    /// Whether `break` leaves it. An `If` is not left so, nor a block that `continue` leaves or that only ends.
    takes_break: bool,
    /// For a loop that is left from inside a switch or a block: the variable that says so.
    flag: Option<String>,
    /// For a switch or a block: the flag of the loop that is left through it.
    passes_on: Option<String>,
    /// For a block: the regions at whose end it ends anyway.
    tails: Vec<RegionId>,
    pub header: Header,
}

/// A variable and its new value.
pub type Assignment = (Expr, Expr);

impl<D: Dialect> Writer<'_, D> {
    pub fn write_region(&mut self, region: RegionId) {
        for &inst in &self.function().regions[region].insts {
            self.write_inst(inst, region);
        }
    }

    /// Takes back the text that `write` writes, which is one level deeper.
    pub fn nested(&mut self, write: impl FnOnce(&mut Self)) -> String {
        let start = self.body.text.len();
        self.body.depth += 1;
        write(self);
        self.body.depth -= 1;
        self.body.text.split_off(start)
    }

    fn indented(&mut self, region: RegionId) {
        self.body.depth += 1;
        self.write_region(region);
        self.body.depth -= 1;
    }

    fn position(&self, control: ControlId) -> usize {
        self.body.constructs.iter().rposition(|open| open.0 == control).expect("an exit is inside its construct")
    }

    pub fn open_construct(&mut self, control: ControlId) -> &mut Construct {
        let position = self.position(control);
        &mut self.body.constructs[position].1
    }

    pub fn write_control(&mut self, id: ControlId, inst: Inst, region: RegionId) {
        let function = self.function();
        let (control, operands) = (&function.controls[id], function.operands(inst));
        let ends_iteration = self.share_results(id, inst, region);
        if control.kind == ControlKind::If {
            return self.write_if(id, operands[0], region);
        }
        let values = self.values(operands);
        self.settle_reads();
        let is_loop = matches!(control.kind, ControlKind::Loop { .. });
        let header = if is_loop { self.declare_loop_variables(id, operands, &values) } else { Header::default() };
        for &result in &control.results {
            if self.body.values[result].is_none() {
                let name = self.name_for(result, "r");
                self.body.values[result] = Some(self.variable(name, function.insts[result].ty, None));
            }
        }
        let start = self.body.text.len();
        let (mut takes_break, mut tails) = (true, Vec::new());
        if control.kind == ControlKind::Block {
            find_tails(function, id, control.regions[0], &mut tails);
            let mut exits =
                function.walk_region(control.regions[0]).filter(|&it| function.insts[it].op == Op::Exit(id));
            takes_break = !ends_iteration && exits.nth(tails.len()).is_some();
        }
        self.body.constructs.push((id, Construct { takes_break, tails, header, ..Construct::default() }));
        match &control.kind {
            ControlKind::Loop { .. } => self.write_loop(id),
            ControlKind::Switch { labels } => {
                self.introduce(id);
                self.write_switch(id, values[0].clone(), labels);
            }
            _ if !takes_break => self.write_region(control.regions[0]),
            _ => {
                self.line(D::BLOCK.0);
                self.indented(control.regions[0]);
                self.line(D::BLOCK.1);
            }
        }
        let (_, construct) = self.body.constructs.pop().expect("the construct is open");
        if let Some(flag) = construct.passes_on {
            self.line(format!("if ({flag}) {{ break; }}"));
        }
        if let Some(flag) = construct.flag {
            let declaration = D::local(self, &flag, Type::BOOL, true);
            self.body.text.insert_str(start, &format!("{:1$}{declaration} = false;\n", "", self.body.depth * 4));
        }
    }

    /// Writes what goes before the first line of a branch or a loop.
    pub fn introduce(&mut self, id: ControlId) {
        let control = &self.function().controls[id];
        self.mark_line();
        if !matches!(control.kind, ControlKind::Switch { .. })
            && let Some(hint) = D::hint(self, control.hint)
        {
            self.line(hint);
        }
    }

    /// If the results of a construct are at once handed on to variables, it assigns those itself. Tells whether it is
    /// then all that is left of a loop's iteration.
    fn share_results(&mut self, id: ControlId, inst: Inst, region: RegionId) -> bool {
        let function = self.function();
        let (results, jump) = (&function.controls[id].results, function.terminator(region));
        let (receivers, counter) = match function.insts[jump].op {
            Op::Exit(target) => (&function.controls[target].results, None),
            Op::Repeat(target) => (&function.regions[region].params, counter(function, target)),
            _ => return false,
        };
        let mut before = function.regions[region].insts.iter().rev().skip(1);
        let step = counter.map(|counter| counter.1);
        if before.find(|&&it| Some(it) != step) != Some(&inst) {
            return false;
        }
        let mut is_done = matches!(function.insts[jump].op, Op::Repeat(_));
        let mut shared: Vec<(Inst, Option<Expr>)> = Vec::new();
        for (&receiver, &operand) in receivers.iter().zip(function.operands(jump)) {
            let text = |inst: Inst| self.body.values[inst].as_ref().map(|value| &value.text);
            match operand.as_inst() {
                None => is_done &= self.module.is_undefined(operand),
                Some(own) if results.contains(&own) && shared.iter().all(|other| other.0 != own) => {
                    shared.push((own, self.body.values[receiver].clone()));
                }
                Some(other) if counter == Some((receiver, other)) || text(other) == text(receiver) => {}
                // It might read a variable that the construct would have changed.
                Some(_) => return false,
            }
        }
        shared.into_iter().for_each(|(result, variable)| self.body.values[result] = variable);
        is_done
    }

    fn write_switch(&mut self, id: ControlId, selector: Expr, labels: &[Vec<u64>]) {
        let scalar = self.shape(selector.ty).0;
        let wide = verlan_base::Scalar::integer(32, scalar.is_signed_integer());
        let selector =
            if scalar.bits() == 64 { self.narrow_selector(selector, labels) } else { self.cast(selector, wide) };
        self.line(format!("switch ({selector}) {{"));
        for (index, &region) in self.function().controls[id].regions.iter().enumerate() {
            let numbers: Option<Vec<Number>> = labels.get(index).map(|values| match scalar.bits() {
                64 => vec![Number::from_int(wide, index as i128)],
                _ => values.iter().map(|&it| Number::from_int(scalar, it.into()).convert(wide)).collect(),
            });
            let labels: Option<Vec<Expr>> = numbers.map(|all| all.into_iter().map(|it| D::number(self, it)).collect());
            if labels.as_ref().is_none_or(|labels| !labels.is_empty()) {
                self.line(format!("{} {{", labels.map_or("default:".into(), |labels| D::case(&labels))));
                self.indented(region);
                self.line("}");
            }
        }
        self.line("}");
    }

    /// The number of the case that a 64-bit selector chooses.
    fn narrow_selector(&mut self, selector: Expr, labels: &[Vec<u64>]) -> Expr {
        let (selector, scalar) = (self.bind(selector.clone()), self.shape(selector.ty).0);
        let ty = Type::scalar(verlan_base::Scalar::integer(32, scalar.is_signed_integer()));
        let none = self.splat(ty, labels.len() as i128);
        let chosen = self.copy(&none);
        for (values, index) in labels.iter().zip(0..) {
            for &value in values {
                let (label, index) = (D::number(self, Number::from_int(scalar, value.into())), self.splat(ty, index));
                self.line(format!("if ({selector} == {label}) {{ {chosen} = {index}; }}"));
            }
        }
        chosen
    }

    /// All the values are from before the first assignment, so one that reads an earlier target is copied first.
    pub fn assign_together(&mut self, mut assignments: Vec<Assignment>) {
        assignments.retain(|(target, value)| target.text != value.text);
        let mut assigned = FxHashSet::default();
        for (target, value) in &mut assignments {
            if words(&value.text).any(|word| assigned.contains(word)) {
                *value = self.copy(value);
            }
            assigned.insert(target.text.clone());
        }
        for (target, value) in assignments {
            self.line(target.assignment(&value) + ";");
        }
    }

    /// The assignments that give `targets` these values, leaving out those that are undefined.
    pub fn assignments(&mut self, targets: &[Inst], values: &[Value]) -> Vec<Assignment> {
        let module = self.module;
        let defined = targets.iter().zip(values).filter(|(_, value)| !module.is_undefined(**value));
        defined.map(|(&target, &value)| (self.value(target.into()), self.value(value))).collect()
    }

    /// Leaves a construct that is not an `If`.
    pub fn write_exit(&mut self, id: ControlId, results: &[Value], region: RegionId) {
        let (control, position) = (&self.function().controls[id], self.position(id));
        let mut assignments = self.assignments(&control.results, results);
        assignments.retain(|assignment| !self.body.constructs[position].1.header.has_made(assignment));
        self.assign_together(assignments);
        if self.body.constructs[position].1.tails.contains(&region) {
            return;
        }
        if !self.body.constructs[position].1.takes_break {
            return self.line("continue;");
        }
        if self.body.constructs[position + 1..].iter().any(|inner| inner.1.takes_break) {
            let known = self.body.constructs[position].1.flag.clone();
            let flag = known.unwrap_or_else(|| self.names.local("done", D::is_reserved));
            self.body.constructs[position].1.flag = Some(flag.clone());
            for inner in self.body.constructs[position + 1..].iter_mut().filter(|inner| inner.1.takes_break) {
                inner.1.passes_on = Some(flag.clone());
            }
            self.line(format!("{flag} = true;"));
        }
        self.line("break;");
    }

    /// Whether a region's terminator comes right after a construct.
    pub fn follows_construct(&self, region: RegionId) -> bool {
        let function = self.function();
        matches!(function.regions[region].insts[..], [.., last, _] if matches!(function.insts[last].op, Op::Control(_)))
    }

    /// With no operand in a function that has a result, this is a place that cannot be reached.
    pub fn write_return(&mut self, operands: &[Value]) {
        let result = self.function().result;
        if result != Type::VOID {
            let value = operands.first().map(|&value| self.value(value)).unwrap_or_else(|| D::zero(self, result));
            self.mark_line();
            self.line(format!("return {value};"));
        } else if let Some(outputs) = self.body.outputs.clone() {
            self.line(format!("return {outputs};"));
        } else if !self.body.constructs.is_empty() {
            self.line("return;");
        }
    }
}

/// The regions that end by leaving `block`, and after which nothing else of it would run.
fn find_tails(function: &Function, block: ControlId, region: RegionId, tails: &mut Vec<RegionId>) {
    let mut ops = function.regions[region].insts.iter().rev().map(|&inst| function.insts[inst].op);
    match (ops.next(), ops.next()) {
        (Some(Op::Exit(target)), _) if target == block => tails.push(region),
        (Some(Op::Unreachable), Some(Op::Control(last))) if function.controls[last].kind == ControlKind::If => {
            function.controls[last].regions.iter().for_each(|&arm| find_tails(function, block, arm, tails));
        }
        _ => {}
    }
}
