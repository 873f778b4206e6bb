//! Loops, with as much as can be in the header of a `for` or a `while`.

use verlan_ir::{ControlId, Inst, Op, Value};

use crate::control::Assignment;
use crate::dialect::Dialect;
use crate::expr::Expr;
use crate::uses::counter;
use crate::writer::Writer;

#[derive(Default)]
pub struct Header {
    /// The declaration of the counter.
    start: Option<String>,
    /// Set if nothing comes before the test.
    pub test: Option<Expr>,
    /// The last assignment of each iteration.
    step: Option<String>,
    /// Where the text of the body starts.
    pub body_start: Option<usize>,
    /// The constants that results start with, so that the test need not assign them.
    presets: Vec<Assignment>,
}

impl Header {
    pub fn has_made(&self, (target, value): &Assignment) -> bool {
        self.presets.iter().any(|made| (&made.0.text, &made.1.text) == (&target.text, &value.text))
    }
}

impl<D: Dialect> Writer<'_, D> {
    /// A result that the loop's test takes from a parameter shares that variable.
    pub fn declare_loop_variables(&mut self, id: ControlId, operands: &[Value], initial: &[Expr]) -> Header {
        let function = self.function();
        let (control, counter) = (&function.controls[id], counter(function, id).map(|counter| counter.0));
        let region = &function.regions[control.regions[0]];
        let mut tests = region.insts.iter().filter_map(|&inst| match function.insts[inst].op {
            Op::Control(test) => Some(&function.controls[test].regions),
            _ => None,
        });
        let passed = tests.find_map(|arms| {
            let exit =
                arms.iter().map(|&arm| function.terminator(arm)).find(|&it| function.insts[it].op == Op::Exit(id));
            Some(function.operands(exit?))
        });
        let passed = passed.unwrap_or_default();

        let mut header = Header::default();
        for ((&param, first), &operand) in region.params.iter().zip(initial).zip(operands) {
            let (name, ty) = (self.name_for(param, "i"), function.insts[param].ty);
            let first = Some(first).filter(|_| !self.module.is_undefined(operand));
            let result = passed.iter().position(|&value| value == param.into());
            let variable = match first.filter(|_| counter == Some(param) && result.is_none()) {
                Some(first) => {
                    header.start = Some(format!("{} = {first}", D::local(self, &name, ty, true)));
                    Expr::atom(name, ty)
                }
                None => self.variable(name, ty, first),
            };
            if let Some(position) = result {
                self.body.values[control.results[position]] = Some(variable.clone());
            }
            self.body.values[param] = Some(variable);
        }
        for (&result, &value) in control.results.iter().zip(passed) {
            if self.body.values[result].is_none() && value.as_constant().is_some() && !self.module.is_undefined(value) {
                let (name, value) = (self.name_for(result, "r"), self.value(value));
                let variable = self.variable(name, value.ty, Some(&value));
                self.body.values[result] = Some(variable.clone());
                header.presets.push((variable, value));
            }
        }
        header
    }

    pub fn write_loop(&mut self, id: ControlId) {
        let span = self.span;
        self.open_construct(id).header.body_start = Some(self.body.text.len());
        let body = self.nested(|w| w.write_region(w.function().controls[id].regions[0]));
        let Header { start, test, step, .. } = std::mem::take(&mut self.open_construct(id).header);
        let test = test.map(|test| test.text);
        self.span = span;
        self.introduce(id);
        if start.is_none() && step.is_none() {
            self.line(format!("while ({}) {{", test.as_deref().unwrap_or("true")));
        } else {
            let [start, test, step] = [start, test, step].map(Option::unwrap_or_default);
            self.line(format!("for ({start}; {test}; {step}) {{"));
        }
        self.body.text.push_str(&body);
        self.line("}");
    }

    pub fn write_repeat(&mut self, id: ControlId, next_values: &[Value]) {
        let function = self.function();
        let (params, counter) = (&function.regions[function.controls[id].regions[0]].params, counter(function, id));
        let others = params.iter().zip(next_values).filter(|pair| counter.is_none_or(|counter| counter.0 != *pair.0));
        let (others, values): (Vec<Inst>, Vec<Value>) = others.unzip();
        let assignments = self.assignments(&others, &values);
        self.assign_together(assignments);
        if let Some((counter, next)) = counter {
            let value = self.operation(function.insts[next].op, function.insts[next].ty, function.operands(next));
            self.open_construct(id).header.step = Some(self.value(counter.into()).assignment(&value));
        }
    }
}
