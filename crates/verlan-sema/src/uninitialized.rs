//! Warns of reading a variable that nothing can have written yet.
//!
//! One walk in program order. Any earlier write counts, in whatever branch, so a warning is never a guess. A write further
//! on in a loop excuses only a read that the loop's first round may skip.

use verlan_base::{Diagnostic, IdVec, Span};

use crate::places::whole;
use crate::tree::{AsmOperandKind, Body, Expr, ExprKind, LocalId, Mode, Signature, Stmt, StmtKind};
use crate::ty::TyKind;
use crate::{Checker, codes};

/// A bit for each field or element of a variable, without regard to their own parts.
type Parts = u64;
const ALL: Parts = Parts::MAX;

#[derive(Clone, Copy)]
struct State {
    written: Parts,
    /// How many loops are around its declaration.
    loop_depth: usize,
}

#[derive(Clone, Copy)]
struct Read {
    local: LocalId,
    parts: Parts,
    span: Span,
}

struct OpenLoop {
    /// The value of `Walk::branch_depth` in its body.
    branch_depth: u32,
    /// Faults unless the rest of the loop writes what they read.
    suspects: Vec<Read>,
}

struct Walk<'c, 'a> {
    checker: &'c mut Checker<'a>,
    body: Body<'a>,
    states: IdVec<LocalId, State>,
    loops: Vec<OpenLoop>,
    branch_depth: u32,
    /// In a `defer`, which runs after the statements that follow it.
    is_deferred: bool,
}

impl<'a> Checker<'a> {
    pub(crate) fn check_initialization(&mut self, signature: Signature<'a>, body: Body<'a>) {
        let is_output = |mode: Mode| mode == Mode::Out;
        if !self.cx.has_unset_local && !signature.params.iter().any(|param| is_output(param.mode)) {
            return;
        }
        let mut states: IdVec<LocalId, State> = IdVec::filled(State { written: ALL, loop_depth: 0 }, body.locals.len());
        for (index, _) in signature.params.iter().enumerate().filter(|(_, param)| is_output(param.mode)) {
            states[LocalId(index as u32)].written = 0;
        }
        Walk { checker: self, body, states, loops: Vec::new(), branch_depth: 0, is_deferred: false }
            .statements(body.stmts);
    }
}

impl<'a> Walk<'_, 'a> {
    fn statements(&mut self, stmts: &[Stmt<'a>]) {
        stmts.iter().for_each(|stmt| self.statement(stmt));
    }

    fn statement(&mut self, stmt: &Stmt<'a>) {
        match stmt.kind {
            StmtKind::Let(local, None) => self.states[local] = State { written: 0, loop_depth: self.loops.len() },
            StmtKind::Expr(value)
            | StmtKind::Let(_, Some(value))
            | StmtKind::Return(Some(value))
            | StmtKind::Throw(value) => self.value(value),
            StmtKind::Block(_, body) => self.statements(body),
            StmtKind::If { condition, then, otherwise } => {
                self.value(condition);
                self.branches([then, otherwise]);
            }
            StmtKind::Switch { selector, cases, .. } => {
                self.value(selector);
                self.branches(cases.iter().map(|case| case.body));
            }
            StmtKind::Catch { body, handler, .. } => self.branches([body, handler]),
            StmtKind::StageSwitch(arms) => self.branches(arms.iter().map(|arm| arm.1)),
            StmtKind::Loop(it) => self.in_loop(|walk| {
                walk.values(it.condition.filter(|_| it.tests_first));
                walk.statements(it.body);
                walk.values(it.step.into_iter().chain(it.condition.filter(|_| !it.tests_first)));
            }),
            StmtKind::Defer(body) => {
                let outer = std::mem::replace(&mut self.is_deferred, true);
                self.statements(body);
                self.is_deferred = outer;
            }
            StmtKind::IntrinsicAsm { .. }
            | StmtKind::StaticAssert { .. }
            | StmtKind::Return(None)
            | StmtKind::Break(_)
            | StmtKind::Continue(_)
            | StmtKind::Discard
            | StmtKind::NoTargetCase => {}
        }
    }

    fn branches<'s>(&mut self, branches: impl IntoIterator<Item = &'s [Stmt<'a>]>)
    where
        'a: 's,
    {
        self.in_branch(|walk| branches.into_iter().for_each(|branch| walk.statements(branch)));
    }

    fn in_branch(&mut self, work: impl FnOnce(&mut Self)) {
        self.branch_depth += 1;
        work(self);
        self.branch_depth -= 1;
    }

    fn in_loop(&mut self, work: impl FnOnce(&mut Self)) {
        self.loops.push(OpenLoop { branch_depth: self.branch_depth + 1, suspects: Vec::new() });
        self.in_branch(work);
        for read in self.loops.pop().into_iter().flat_map(|it| it.suspects) {
            self.warn_if_unwritten(read);
        }
    }

    fn values<'e>(&mut self, values: impl IntoIterator<Item = &'e Expr<'a>>)
    where
        'a: 'e,
    {
        values.into_iter().for_each(|value| self.value(value));
    }

    fn value(&mut self, value: &Expr<'a>) {
        use ExprKind::*;
        match value.kind {
            Local(_) | Field(..) | Index(..) | Swizzle(..) | MatrixSwizzle(..) | BitField { .. } | Each(_) => {
                self.read(value)
            }
            Assign(place, value) => {
                self.value(value);
                self.write(place);
            }
            // It cannot be what first gives the place a value.
            Update { place, value, .. } => self.values([place, value]),
            AddressOf(place) => self.write(place),
            Call { callee, args } => {
                let params = self.checker.signature(callee.decl).params;
                let is_input = |index: usize| params.get(index).is_some_and(|param| param.mode == Mode::In);
                for (index, arg) in args.iter().enumerate() {
                    if is_input(index) { self.value(arg) } else { self.write(arg) }
                }
            }
            Accessor { args: [this, indices @ ..], .. } => {
                self.write(this);
                self.values(indices);
            }
            Asm(insts) => {
                for operand in insts.iter().flat_map(|inst| inst.operands) {
                    if let AsmOperandKind::Address(place) | AsmOperandKind::Value(place) = operand.kind {
                        self.write(place);
                    }
                }
            }
            Conditional { condition, then, otherwise } | Select { condition, then, otherwise } => {
                self.value(condition);
                self.in_branch(|walk| walk.values([then, otherwise]));
            }
            Binary(_, first, second) | Offset(first, second) | Comma(first, second) => self.values([first, second]),
            Let { value, body, .. } => self.values([value, body]),
            Aggregate(parts) | Flatten(parts) => self.values(parts),
            Content(inner)
            | Deref(inner)
            | Temporary(inner)
            | Unary(_, inner)
            | Convert(inner)
            | ToInterface(inner)
            | Holds(inner, _)
            | FromInterface(inner)
            | PackPart(_, inner)
            | Expand { pattern: inner, .. } => self.value(inner),
            _ => {}
        }
    }

    /// Walks the indices of a place and what it is a part of. Gives the local, if that is one, and which of its parts.
    fn place(&mut self, place: &Expr<'a>) -> Option<(LocalId, Parts)> {
        let Some(base) = whole(place) else {
            match place.kind {
                ExprKind::Local(local) => return Some((local, ALL)),
                _ => self.value(place),
            }
            return None;
        };
        let found = self.place(base);
        let parts = match (base.kind, place.kind) {
            (_, ExprKind::Index(_, index)) => {
                self.value(index);
                ALL
            }
            (ExprKind::Local(_), ExprKind::Field(_, index)) => 1 << (index % Parts::BITS),
            (ExprKind::Local(_), ExprKind::Swizzle(_, lanes)) => {
                lanes.iter().fold(0, |parts, &lane| parts | 1 << (u32::from(lane) % Parts::BITS))
            }
            _ => ALL,
        };
        found.map(|(local, outer)| (local, outer & parts))
    }

    fn write(&mut self, place: &Expr<'a>) {
        if let ExprKind::Convert(inner) = place.kind {
            self.write(inner);
        } else if let Some((local, parts)) = self.place(place) {
            self.states[local].written |= parts;
        }
    }

    fn read(&mut self, place: &Expr<'a>) {
        let Some((local, parts)) = self.place(place) else { return };
        let State { written, loop_depth } = self.states[local];
        // A whole struct or array is often passed for its type or its methods alone, or to fill an unused parameter.
        let is_numeric = matches!(
            self.checker.kind(place.ty),
            TyKind::Scalar(..) | TyKind::Vector(..) | TyKind::Matrix(..) | TyKind::Enum(_)
        );
        if written & parts != 0 || self.is_deferred || !is_numeric {
            return;
        }
        let read = Read { local, parts, span: place.span };
        match self.loops.get_mut(loop_depth) {
            Some(outermost) if outermost.branch_depth < self.branch_depth => outermost.suspects.push(read),
            _ => self.warn_if_unwritten(read),
        }
    }

    fn warn_if_unwritten(&mut self, Read { local, parts, span }: Read) {
        let written = &mut self.states[local].written;
        if *written & parts != 0 {
            return;
        }
        let subject = if std::mem::replace(written, ALL) == 0 { "" } else { "this part of " };
        let local = self.body.locals[local.0 as usize];
        let message = format!("{subject}`{}` is read before anything is written to it", local.name);
        let warning = Diagnostic::warning(codes::UNINITIALIZED, span, message);
        self.checker.report(warning.note(local.span, "it starts with no value"));
    }
}
