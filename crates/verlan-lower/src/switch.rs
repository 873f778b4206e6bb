//! `switch`. The IR's cases never fall into one another, so source cases that do become one IR case, in which each
//! body is guarded by a test of the selector. No body is duplicated, which would split the lanes of a wave operation.

use verlan_base::{BinaryOp, Number, Scalar};
use verlan_ir::function::Hint;
use verlan_ir::{ControlKind, Value};
use verlan_sema::tree::{Case, Expr, LabelId, Stmt, StmtKind};

use crate::Lowering;
use crate::report::Lowered;
use crate::stmt::Jump;

impl<'a> Lowering<'a, '_> {
    pub(crate) fn switch(
        &mut self,
        label: LabelId,
        selector: &'a Expr<'a>,
        cases: &'a [Case<'a>],
        hint: Hint,
    ) -> Lowered<()> {
        let selector = self.index_value(selector)?;
        let scalar = self.scalar_of(selector)?;
        let seen_later = cases.iter().rev().skip(1).rev().flat_map(|case| case.body);
        for stmt in seen_later {
            if let StmtKind::Let(local, _) = stmt.kind {
                self.frame.hoisted.remove(&local);
                self.allocate(local)?;
                self.frame.hoisted.insert(local);
            }
        }
        let mut groups = Vec::new();
        let mut labels = Vec::new();
        let mut default = &[][..];
        for group in cases.split_inclusive(|case| always_jumps(case.body)) {
            if group.iter().any(|case| case.is_default) {
                default = group;
            } else {
                let numbers = group.iter().map(|case| self.case_labels(case, scalar)).collect::<Lowered<Vec<_>>>()?;
                labels.push(numbers.iter().flatten().map(|number| number.bits).collect());
                groups.push(group);
            }
        }
        groups.push(default);
        let fill = |this: &mut Self, control, index: usize| {
            this.with_target(Jump::Break(label), control, |this| this.case_group(selector, scalar, groups[index]))
        };
        self.construct(ControlKind::Switch { labels }, &[selector], hint, fill).map(drop)
    }

    fn case_labels(&mut self, case: &Case<'a>, scalar: Scalar) -> Lowered<Vec<Number>> {
        let numbers = case.labels.iter().map(|&label| {
            let label = self.concrete(label);
            Ok(Number::from_int(scalar, self.known_int(label)?.into()))
        });
        numbers.collect()
    }

    fn case_group(&mut self, selector: Value, scalar: Scalar, group: &'a [Case<'a>]) -> Lowered<()> {
        let mut guards = vec![self.bool(true); group.len()];
        if let Some(first) = group.iter().position(|case| !case.body.is_empty()).filter(|first| first + 1 < group.len())
        {
            // Before the default, a body runs if a label up to its own matches. From there on, if no later one does.
            let default = group.iter().position(|case| case.is_default).unwrap_or(group.len() - 1);
            let mut guard = self.bool(false);
            for index in (0..default).filter(|_| first < default) {
                guard = self.add_tests(guard, selector, scalar, &group[index], (BinaryOp::Eq, BinaryOp::BitOr))?;
                guards[index] = guard;
            }
            guard = self.bool(true);
            for index in (default.max(first)..group.len() - 1).rev() {
                guard = self.add_tests(guard, selector, scalar, &group[index + 1], (BinaryOp::Ne, BinaryOp::BitAnd))?;
                guards[index] = guard;
            }
        }
        for (case, guard) in group.iter().zip(guards) {
            if !case.body.is_empty() && !self.frame.builder.is_terminated() {
                self.branch(guard, Hint::None, |this, holds| {
                    this.statements(if holds { case.body } else { &[] }).map(|()| None)
                })?;
            }
        }
        Ok(())
    }

    fn add_tests(
        &mut self,
        mut guard: Value,
        selector: Value,
        scalar: Scalar,
        case: &Case<'a>,
        (compare, combine): (BinaryOp, BinaryOp),
    ) -> Lowered<Value> {
        for number in self.case_labels(case, scalar)? {
            let label = self.module.constants.number(number).into();
            let test = self.emit_binary(compare, selector, label);
            guard = self.emit_binary(combine, guard, test);
        }
        Ok(guard)
    }
}

/// Whether control surely never reaches the end of these statements.
fn always_jumps(stmts: &[Stmt<'_>]) -> bool {
    stmts.iter().rev().any(|stmt| match stmt.kind {
        StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Return(_) => true,
        StmtKind::Block(None, stmts) => always_jumps(stmts),
        StmtKind::If { then, otherwise, .. } => always_jumps(then) && always_jumps(otherwise),
        _ => false,
    })
}
