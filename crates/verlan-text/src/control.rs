//! Control flow. A construct's results and a loop's parameters are variables that its exits assign.

use verlan_base::{Number, UnaryOp};
use verlan_ir::{ControlId, ControlKind, Inst, Op, RegionId, Type, Value};

use crate::dialect::Dialect;
use crate::expr::{Expr, words};
use crate::writer::Writer;

/// A construct that is being written.
#[derive(Default)]
pub struct Construct {
    /// Where its text starts, and how deep that is indented.
    start: (usize, usize),
    /// For a loop that is left from inside a switch or a block: the variable that says so.
    flag: Option<String>,
    /// For a switch or a block: the flag of the loop that is left through it.
    passes_on: Option<String>,
    /// For a loop: its test, and where its body starts, if nothing comes before the test.
    test: Option<Expr>,
    body_start: usize,
    /// For a loop: the last assignment of each iteration, if it can go in the header.
    step: Option<(Expr, Expr)>,
}

impl<D: Dialect> Writer<'_, D> {
    pub fn write_region(&mut self, region: RegionId) {
        for &inst in &self.function().regions[region].insts {
            self.write_inst(inst, region);
        }
    }

    /// The text of a region, one level deeper.
    fn nested(&mut self, region: RegionId) -> String {
        let start = self.body.text.len();
        self.indented(region);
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

    pub fn write_control(&mut self, id: ControlId, operands: &[Value]) {
        let function = self.function();
        let control = &function.controls[id];
        let values = self.values(operands);
        self.settle_reads();
        let is_loop = matches!(control.kind, ControlKind::Loop { .. });
        let counter = if is_loop { self.declare_loop_variables(id, operands, &values) } else { None };
        for &result in &control.results {
            if self.body.values[result].is_none() {
                let name = self.name_for(result, "r");
                self.body.values[result] = Some(self.variable(name, function.insts[result].ty, None));
            }
        }
        let start = (self.body.text.len(), self.body.depth);
        self.body.constructs.push((id, Construct { start, ..Construct::default() }));
        match &control.kind {
            ControlKind::If => self.write_if(id, values[0].clone()),
            ControlKind::Loop { .. } => self.write_loop(id, counter),
            ControlKind::Switch { labels } => self.write_switch(id, values[0].clone(), labels),
            ControlKind::Block => {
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
            let (declaration, (position, depth)) = (D::local(self, &flag, Type::BOOL, true), construct.start);
            self.body.text.insert_str(position, &format!("{:1$}{declaration} = false;\n", "", depth * 4));
        }
    }

    fn write_if(&mut self, id: ControlId, mut condition: Expr) {
        let function = self.function();
        let regions = &function.controls[id].regions;
        let start = self.body.text.len();
        let (mut then, mut otherwise) = (self.nested(regions[0]), self.nested(regions[1]));
        let mut opposite = None;
        if then.is_empty() {
            opposite = Some(condition.clone());
            condition = D::unary(self, UnaryOp::Not, condition);
            std::mem::swap(&mut then, &mut otherwise);
        }
        if let [.., (outer, looping), _] = &mut self.body.constructs[..]
            && matches!(function.controls[*outer].kind, ControlKind::Loop { .. })
            && (looping.body_start, then.trim(), otherwise.as_str()) == (start, "break;", "")
            && looping.test.is_none()
            && opposite.is_some()
        {
            looping.test = opposite;
            return;
        }
        self.line(format!("if ({condition}) {{"));
        self.body.text.push_str(&then);
        if !otherwise.is_empty() {
            self.line("} else {");
            self.body.text.push_str(&otherwise);
        }
        self.line("}");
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

    /// The parameter of a loop that moves by a constant, and so can be assigned in the loop's header.
    fn counter(&self, id: ControlId) -> Option<Inst> {
        let function = self.function();
        let region = function.controls[id].regions[0];
        let (Op::Repeat(_), next_values) = function.definition(function.terminator(region).into())? else {
            return None;
        };
        let counts = |&(&param, &next): &(&Inst, &Value)| matches!(function.definition(next), Some((Op::Binary(_), &[left, right])) if left == param.into() && right.as_constant().is_some());
        function.regions[region].params.iter().zip(next_values).find(counts).map(|(&param, _)| param)
    }

    /// A result that the loop's test takes from a parameter shares that variable. Gives the declaration of a counter
    /// that is left for the header.
    fn declare_loop_variables(&mut self, id: ControlId, operands: &[Value], initial: &[Expr]) -> Option<String> {
        let function = self.function();
        let (control, counter) = (&function.controls[id], self.counter(id));
        let region = &function.regions[control.regions[0]];
        let test = region.insts.iter().find_map(|&inst| match function.insts[inst].op {
            Op::Control(test) => Some(&function.controls[test].regions),
            _ => None,
        });
        let mut exits = test.into_iter().flatten().map(|&arm| function.terminator(arm));
        let passed =
            exits.find(|&exit| function.insts[exit].op == Op::Exit(id)).map_or(&[][..], |exit| function.operands(exit));

        let mut header = None;
        for ((&param, first), &operand) in region.params.iter().zip(initial).zip(operands) {
            let (name, ty) = (self.name_for(param, "i"), function.insts[param].ty);
            let first = Some(first).filter(|_| !self.module.is_undefined(operand));
            let result = passed.iter().position(|&value| value == param.into());
            let variable = match first.filter(|_| counter == Some(param) && result.is_none()) {
                Some(first) => {
                    header = Some(format!("{} = {first}", D::local(self, &name, ty, true)));
                    Expr::atom(name, ty)
                }
                None => self.variable(name, ty, first),
            };
            if let Some(position) = result {
                self.body.values[control.results[position]] = Some(variable.clone());
            }
            self.body.values[param] = Some(variable);
        }
        header
    }

    fn write_loop(&mut self, id: ControlId, counter: Option<String>) {
        let (position, start) = (self.position(id), self.body.text.len());
        self.body.constructs[position].1.body_start = start;
        let body = self.nested(self.function().controls[id].regions[0]);
        let construct = &mut self.body.constructs[position].1;
        let test = construct.test.take().map(|test| test.text);
        match (counter, construct.step.take().map(|(target, value)| format!("{target} = {value}"))) {
            (None, None) => self.line(format!("while ({}) {{", test.as_deref().unwrap_or("true"))),
            (counter, step) => {
                let [counter, test, step] = [counter, test, step].map(Option::unwrap_or_default);
                self.line(format!("for ({counter}; {test}; {step}) {{"));
            }
        }
        self.body.text.push_str(&body);
        self.line("}");
    }

    /// All the values are from before the first assignment, so one that reads an earlier target is copied first.
    fn assign_together(&mut self, mut assignments: Vec<(Expr, Expr)>) {
        let mut assigned = rustc_hash::FxHashSet::default();
        for (target, value) in &mut assignments {
            if words(&value.text).any(|word| assigned.contains(word)) {
                *value = self.copy(value);
            }
            assigned.insert(target.text.clone());
        }
        for (target, value) in assignments {
            self.line(format!("{target} = {value};"));
        }
    }

    /// The assignments that give `targets` these values, leaving out those that change nothing.
    fn assignments(&mut self, targets: &[Inst], values: &[Value]) -> Vec<(Expr, Expr)> {
        let defined: Vec<_> =
            targets.iter().zip(values).filter(|(_, value)| !self.module.is_undefined(**value)).collect();
        let pairs = defined.into_iter().map(|(&target, &value)| (self.value(target.into()), self.value(value)));
        pairs.filter(|(target, value)| target.text != value.text).collect()
    }

    pub fn write_exit(&mut self, id: ControlId, results: &[Value]) {
        let function = self.function();
        let assignments = self.assignments(&function.controls[id].results, results);
        self.assign_together(assignments);
        let is_if = |control: ControlId| function.controls[control].kind == ControlKind::If;
        if is_if(id) {
            return;
        }
        let position = self.position(id);
        if self.body.constructs[position + 1..].iter().any(|inner| !is_if(inner.0)) {
            let known = self.body.constructs[position].1.flag.clone();
            let flag = known.unwrap_or_else(|| self.names.local("done", D::is_reserved));
            self.body.constructs[position].1.flag = Some(flag.clone());
            for inner in self.body.constructs[position + 1..].iter_mut().filter(|inner| !is_if(inner.0)) {
                inner.1.passes_on = Some(flag.clone());
            }
            self.line(format!("{flag} = true;"));
        }
        self.line("break;");
    }

    pub fn write_repeat(&mut self, id: ControlId, next_values: &[Value]) {
        let function = self.function();
        let params = &function.regions[function.controls[id].regions[0]].params;
        let mut assignments = self.assignments(params, next_values);
        if let Some(counter) = self.counter(id).and_then(|counter| self.body.values[counter].clone())
            && let Some(index) = assignments.iter().position(|(target, value)| {
                target.text == counter.text && words(&value.text).any(|word| word == counter.text)
            })
        {
            let position = self.position(id);
            self.body.constructs[position].1.step = Some(assignments.remove(index));
        }
        self.assign_together(assignments);
    }

    /// With no operand in a function that has a result, this is a place that cannot be reached.
    pub fn write_return(&mut self, operands: &[Value]) {
        let result = self.function().result;
        if result != Type::VOID {
            let value = operands.first().map(|&value| self.value(value)).unwrap_or_else(|| D::zero(self, result));
            self.line(format!("return {value};"));
        } else if let Some(outputs) = self.body.outputs.clone() {
            self.line(format!("return {outputs};"));
        } else if !self.body.constructs.is_empty() {
            self.line("return;");
        }
    }
}
