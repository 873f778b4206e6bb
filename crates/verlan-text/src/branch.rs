//! An `If`, as an operator, as the test of a loop, or as a statement.

use verlan_base::UnaryOp;
use verlan_ir::function::Hint;
use verlan_ir::{ControlId, Effects, Op, RegionId, Type, TypeKind, Value};

use crate::body::MAX_INLINE_LENGTH;
use crate::control::{Assignment, Construct};
use crate::dialect::Dialect;
use crate::expr::{Expr, Level};
use crate::uses::passing_arm;
use crate::writer::Writer;

#[derive(Default)]
struct Arm {
    text: String,
    /// Of the results, after the text.
    assignments: Vec<Assignment>,
}

impl<D: Dialect> Writer<'_, D> {
    pub fn write_if(&mut self, id: ControlId, condition: Value, region: RegionId) {
        let function = self.function();
        let (control, span) = (&function.controls[id], self.span);
        // The results that share no variable with an outer construct. They are declared once the form is known.
        let mut fresh = Vec::new();
        for &result in &control.results {
            if self.body.values[result].is_none() {
                let variable = Expr::atom(self.name_for(result, "r"), function.insts[result].ty);
                fresh.push(self.body.values[result].insert(variable).clone());
            }
        }
        let (condition, passing) = (self.value(condition), passing_arm(function, id));
        let mut arms: [Arm; 2] = Default::default();
        if let Some(index) = passing {
            let exit = function.terminator(control.regions[index]);
            arms[index].assignments = self.assignments(&control.results, function.operands(exit));
        }
        let mut reads = self.body.reads;
        self.settle_reads();
        self.body.constructs.push((id, Construct::default()));
        for index in (0..2).filter(|&index| passing != Some(index)) {
            arms[index] = self.arm(id, control.regions[index]);
            reads |= self.body.reads;
        }
        self.body.constructs.pop();
        self.span = span;

        if let Some(value) = self.as_operator(id, &condition, &arms) {
            let effects = Effects { reads, ..Effects::default() };
            return self.keep(control.results[0], value, effects, region, fresh.pop().map(|it| it.text));
        }
        for variable in fresh {
            let first = passing.and_then(|index| {
                let assignments = &mut arms[index].assignments;
                let position = assignments.iter().position(|assignment| assignment.0.text == variable.text)?;
                Some(assignments.remove(position).1)
            });
            self.variable(variable.text, variable.ty, first.as_ref());
        }
        let [then, otherwise] = arms.map(|arm| arm.text + &self.nested(|w| w.assign_together(arm.assignments)));
        self.write_statement(id, condition, then, otherwise);
    }

    fn arm(&mut self, id: ControlId, region: RegionId) -> Arm {
        let function = self.function();
        let mut assignments = Vec::new();
        let text = self.nested(|w| {
            for &inst in &function.regions[region].insts {
                if function.insts[inst].op == Op::Exit(id) {
                    assignments = w.assignments(&function.controls[id].results, function.operands(inst));
                } else {
                    w.write_inst(inst, region);
                }
            }
        });
        Arm { text, assignments }
    }

    /// The one result, if each arm only computes it and an operator can choose between them.
    fn as_operator(&mut self, id: ControlId, condition: &Expr, arms: &[Arm; 2]) -> Option<Expr> {
        let control = &self.function().controls[id];
        let [[(_, then)], [(_, otherwise)]] = arms.each_ref().map(|arm| &arm.assignments[..]) else { return None };
        let is_plain = control.results.len() == 1
            && control.hint == Hint::None
            && arms.iter().all(|arm| arm.text.is_empty())
            && matches!(self.module.types[then.ty], TypeKind::Scalar(_) | TypeKind::Vector(..))
            && condition.text.len() + then.text.len() + otherwise.text.len() <= MAX_INLINE_LENGTH;
        let is_nested = [then, otherwise].iter().any(|side| side.level == Level::Loose && side.text.contains(" ? "));
        match (&*then.text, &*otherwise.text) {
            _ if !is_plain => None,
            (_, "false") => Some(Expr::infix(condition, "&&", then, Type::BOOL)),
            ("true", _) => Some(Expr::infix(condition, "||", otherwise, Type::BOOL)),
            _ => (D::HAS_CONDITIONAL && !is_nested).then(|| Expr::conditional(condition, then, otherwise)),
        }
    }

    fn write_statement(&mut self, id: ControlId, mut condition: Expr, mut then: String, mut otherwise: String) {
        if then.is_empty() {
            if let Some((_, outer)) = self.body.constructs.last_mut()
                && outer.header.body_start == Some(self.body.text.len())
                && outer.header.test.is_none()
                && otherwise.trim() == "break;"
            {
                outer.header.test = Some(condition);
                return;
            }
            condition = D::unary(self, UnaryOp::Not, condition);
            std::mem::swap(&mut then, &mut otherwise);
        }
        self.introduce(id);
        self.line(format!("if ({condition}) {{"));
        self.body.text.push_str(&then);
        if let Some(chained) = sole_if(&otherwise, self.body.depth + 1) {
            return self.line(format!("}} else {chained}"));
        }
        if !otherwise.is_empty() {
            self.line("} else {");
            self.body.text.push_str(&otherwise);
        }
        self.line("}");
    }
}

/// If `text`, indented to `depth`, is one `if` statement: that, one level less deep and with no space around it.
fn sole_if(text: &str, depth: usize) -> Option<String> {
    let margin = " ".repeat(depth * 4);
    let first = text.strip_prefix(&margin).filter(|rest| rest.starts_with("if ("))?;
    let continues = |line: &str| line.strip_prefix(&margin).is_some_and(|rest| rest.starts_with([' ', '}']));
    first.lines().skip(1).all(continues).then(|| first.trim_end().replace("\n    ", "\n"))
}
