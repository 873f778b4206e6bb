//! A loop in a differentiable function needs a bound: an attribute, or a counter with constant limits.

use verlan_base::{Attr, Diagnostic};

use crate::tree::{Expr, ExprKind, LocalId, Loop, Stmt};
use crate::{Checker, codes};

impl<'a> Checker<'a> {
    /// `assigned` has the locals that the loop's body assigns.
    pub(super) fn check_loop_bound(&mut self, stmt: &Stmt<'a>, it: &Loop<'a>, assigned: &[LocalId]) {
        let is_stated =
            stmt.attributes.iter().any(|attribute| matches!(attribute.attr, Attr::MaxIters | Attr::ForceUnroll));
        let mut counters = Vec::new();
        it.step.into_iter().for_each(|step| find_counters(step, &mut counters));
        counters.retain(|counter| !assigned.contains(counter));
        let is_counted = match it.condition.map(|condition| condition.kind) {
            Some(ExprKind::Binary(_, left, right)) => [(left, right), (right, left)].iter().any(|&(tested, limit)| {
                local_of(tested).is_some_and(|local| counters.contains(&local)) && self.is_fixed(limit)
            }),
            _ => false,
        };
        let never_repeats = it
            .condition
            .is_some_and(|condition| self.evaluate_number(condition).is_some_and(|number| !number.is_true()));
        let always_leaves = !it.has_continue && !self.can_complete(it.body);
        if !is_stated && !is_counted && !never_repeats && !always_leaves {
            let span = verlan_base::Span {
                end: stmt.span.end.min(it.condition.map_or(stmt.span.end, |condition| condition.span.end)),
                ..stmt.span
            };
            let error = Diagnostic::error(
                codes::UNBOUNDED_LOOP,
                span,
                "a loop in a differentiable function needs a known bound",
            );
            self.report(error.help("put `[MaxIters(n)]` or `[ForceUnroll]` before the loop"));
        }
    }

    /// Whether a value is known once the generic arguments are.
    fn is_fixed(&mut self, value: &Expr<'a>) -> bool {
        match value.kind {
            ExprKind::Number(_) | ExprKind::Term(_) | ExprKind::SizeOf(_) => true,
            ExprKind::Convert(operand) | ExprKind::Unary(_, operand) => self.is_fixed(operand),
            ExprKind::Binary(_, left, right) => self.is_fixed(left) && self.is_fixed(right),
            ExprKind::Variable(variable) => self.variable(variable.decl).storage == crate::tree::Storage::Constant,
            ExprKind::Local(local) => self.cx.locals.get(local).is_some_and(|state| state.is_read_only),
            _ => false,
        }
    }
}

/// Adds the locals that a loop's step assigns.
fn find_counters(step: &Expr<'_>, counters: &mut Vec<LocalId>) {
    match step.kind {
        ExprKind::Update { place, .. } | ExprKind::Assign(place, _) => counters.extend(local_of(place)),
        ExprKind::Comma(first, second) => [first, second].into_iter().for_each(|part| find_counters(part, counters)),
        _ => {}
    }
}

fn local_of(value: &Expr<'_>) -> Option<LocalId> {
    match value.kind {
        ExprKind::Local(local) => Some(local),
        ExprKind::Convert(operand) => local_of(operand),
        _ => None,
    }
}
