//! Finds where a differentiable function would lose a derivative without saying so.

use verlan_base::{Attr, Diagnostic, Id, IdVec, Span};

use super::{Direction, Pairing};
use crate::context::LocalState;
use crate::tree::{Expr, ExprKind, LocalId, Mode, Stmt, StmtKind};
use crate::ty::{DeclId, DeclRef, Ty, TyKind};
use crate::{Checker, codes};

/// The library's functions whose result has a derivative if an argument does.
const SMOOTH: &str = "abs acos acosh asin asinh atan atan2 atanh clamp cos cosh cross degrees determinant distance dot dst \
    exp exp2 fma fmod frac length lerp lit log log10 log2 mad max min mul normalize pow radians rcp reflect refract rsqrt \
    saturate select sin sinh smoothstep sqrt tan tanh transpose";
/// How the names start of those that mix invocations, and so have a derivative that nothing computes.
const MIXING: [&str; 5] = ["Wave", "Quad", "ddx", "ddy", "fwidth"];
/// Those that pass a value through its bits. slangc lets them drop a derivative, so that is only a warning.
const REINTERPRETING: [&str; 3] = ["bit_cast", "createDynamicObject", "reinterpret"];
/// Loops nested more deeply than this are followed once, not twice, so that the check takes no exponential time.
const MAX_REPEATED_DEPTH: u32 = 4;

/// What is known of a value's derivative.
#[derive(Clone, Copy, Default)]
struct Taint {
    has_derivative: bool,
    /// A call that dropped a derivative on the way to this value.
    lost_at: Option<(Span, DeclId)>,
}

impl std::ops::BitOr for Taint {
    type Output = Taint;
    fn bitor(self, other: Taint) -> Taint {
        Taint { has_derivative: self.has_derivative || other.has_derivative, lost_at: self.lost_at.or(other.lost_at) }
    }
}

struct Flow<'c, 'a> {
    checker: &'c mut Checker<'a>,
    direction: Direction,
    locals: IdVec<LocalId, Taint>,
    /// For the parameters that the caller sees afterwards: whether each takes a derivative with it.
    outputs: Vec<Option<bool>>,
    has_differentiable_result: bool,
    /// Every assignment so far, with what it replaced.
    assignments: Vec<(LocalId, Taint)>,
    loop_depth: u32,
    reported: Vec<Span>,
}

impl<'a> Checker<'a> {
    pub(super) fn check_derivative_flow(&mut self, function: DeclId) {
        let mut directions = [Direction::Backward, Direction::Forward].into_iter();
        let direction =
            directions.find(|&it| self.has_differentiable_body(function, it) && !self.is_linked(function, it));
        let Some((direction, body)) =
            direction.filter(|_| !self.has(function, Attr::TreatAsDifferentiable)).zip(self.body(function))
        else {
            return;
        };
        let (signature, (pairings, result)) = (self.signature(function), self.pairings(function, false));
        let (mut locals, mut outputs) = (IdVec::filled(Taint::default(), body.locals.len()), Vec::new());
        for (index, (param, pairing)) in signature.params.iter().zip(pairings).enumerate() {
            locals[LocalId::new(index)].has_derivative = pairing == Pairing::Value && param.mode != Mode::Out;
            outputs.push(matches!(param.mode, Mode::Out | Mode::InOut).then_some(pairing == Pairing::Value));
        }
        self.within(function, |checker| {
            for (index, &local) in body.locals.iter().enumerate() {
                checker.cx.locals.push(LocalState {
                    is_named: false,
                    is_used: Default::default(),
                    local,
                    is_read_only: !local.is_written && index >= outputs.len(),
                    value: None,
                });
            }
            let has_differentiable_result = result == Pairing::Value;
            let (assignments, reported) = (Vec::new(), Vec::new());
            Flow {
                checker,
                direction,
                locals,
                outputs,
                has_differentiable_result,
                assignments,
                loop_depth: 0,
                reported,
            }
            .statements(body.stmts);
        });
    }
}

impl<'a> Flow<'_, 'a> {
    fn statements(&mut self, stmts: &[Stmt<'a>]) {
        stmts.iter().for_each(|stmt| self.statement(stmt));
    }

    fn statement(&mut self, stmt: &Stmt<'a>) {
        match stmt.kind {
            StmtKind::Expr(value) => _ = self.value(value),
            StmtKind::Let(local, value) => {
                self.locals[local] = value.map_or(Taint::default(), |value| self.value(value))
            }
            StmtKind::Block(_, body) | StmtKind::Defer(body) => self.statements(body),
            StmtKind::If { condition, then, otherwise } => {
                self.value(condition);
                self.alternatives(&[then, otherwise]);
            }
            StmtKind::Switch { selector, cases, .. } => {
                self.value(selector);
                self.alternatives(&cases.iter().map(|case| case.body).chain([&[][..]]).collect::<Vec<_>>());
            }
            StmtKind::Loop(it) => {
                let start = self.assignments.len();
                self.loop_depth += 1;
                self.alternatives(&[it.body, &[]]);
                let assigned: Vec<LocalId> = self.assignments[start..].iter().map(|&(local, _)| local).collect();
                it.condition.into_iter().chain(it.step).for_each(|value| _ = self.value(value));
                if self.loop_depth <= MAX_REPEATED_DEPTH {
                    self.alternatives(&[it.body, &[]]);
                }
                self.loop_depth -= 1;
                if self.is_new(stmt.span) {
                    self.checker.check_loop_bound(stmt, it, &assigned);
                }
            }
            StmtKind::Return(Some(value)) => {
                let taint = self.value(value);
                self.note_output(taint, self.has_differentiable_result);
            }
            _ => {}
        }
    }

    /// Follows each branch from the present state, and joins what they leave.
    fn alternatives(&mut self, branches: &[&[Stmt<'a>]]) {
        let mut outcomes: std::collections::BTreeMap<LocalId, (Taint, usize)> = Default::default();
        for branch in branches {
            let start = self.assignments.len();
            self.statements(branch);
            let undone = self.assignments.split_off(start);
            for local in undone.iter().map(|&(local, _)| local).collect::<std::collections::BTreeSet<_>>() {
                let (taint, count) = outcomes.entry(local).or_default();
                (*taint, *count) = (*taint | self.locals[local], *count + 1);
            }
            undone.into_iter().rev().for_each(|(local, before)| self.locals[local] = before);
        }
        for (local, (taint, count)) in outcomes {
            self.set(local, if count == branches.len() { taint } else { taint | self.locals[local] });
        }
    }

    fn set(&mut self, local: LocalId, taint: Taint) {
        self.assignments.push((local, std::mem::replace(&mut self.locals[local], taint)));
    }

    fn value(&mut self, value: &Expr<'a>) -> Taint {
        let taint = match value.kind {
            ExprKind::Local(local) => self.locals[local],
            ExprKind::Field(whole, index) => {
                let taint = self.value(whole);
                if self.is_constant_field(whole, index) { Taint::default() } else { taint }
            }
            ExprKind::Swizzle(operand, _)
            | ExprKind::MatrixSwizzle(operand, _)
            | ExprKind::Temporary(operand)
            | ExprKind::Unary(_, operand)
            | ExprKind::Convert(operand)
            | ExprKind::ToInterface(operand)
            | ExprKind::FromInterface(operand) => self.value(operand),
            ExprKind::Index(left, right) | ExprKind::Binary(_, left, right) => self.value(left) | self.value(right),
            ExprKind::Conditional { condition, then, otherwise } | ExprKind::Select { condition, then, otherwise } => {
                if condition.ty != Ty::BOOL && condition.ty != Ty::ERROR && self.is_new(value.span) {
                    let error = Diagnostic::error(
                        codes::NOT_DIFFERENTIABLE,
                        value.span,
                        "a differentiable function cannot use `?:` on each element",
                    );
                    self.checker.report(error.help("write `select(condition, a, b)`"));
                }
                self.value(condition) | self.value(then) | self.value(otherwise)
            }
            ExprKind::Aggregate(parts) | ExprKind::Flatten(parts) => {
                parts.iter().fold(Taint::default(), |all, part| all | self.value(part))
            }
            ExprKind::Call { callee, args } => self.call(*callee, args, value.span),
            ExprKind::Accessor { storage: &storage, args } if !self.checker.is_core(storage.decl) => {
                let getter = self.checker.accessors(storage.decl).get;
                getter.map_or(Taint::default(), |decl| self.call(DeclRef { decl, ..storage }, args, value.span))
            }
            ExprKind::Assign(place, new) => {
                let taint = self.value(new);
                self.assign(place, taint, true);
                taint
            }
            ExprKind::Update { place, old, value: new, .. } => {
                self.locals[old] = self.value(place);
                let taint = self.value(new);
                self.assign(place, taint, true);
                taint
            }
            ExprKind::Let { local, value: bound, body } => {
                self.locals[local] = self.value(bound);
                self.value(body)
            }
            ExprKind::Comma(first, second) => {
                self.value(first);
                self.value(second)
            }
            _ => Taint::default(),
        };
        let is_tainted = taint.has_derivative || taint.lost_at.is_some();
        if is_tainted && self.checker.pairing(value.ty) == Pairing::Value { taint } else { Taint::default() }
    }

    fn call(&mut self, callee: DeclRef<'a>, args: &[Expr<'a>], span: Span) -> Taint {
        let (decl, name) = (callee.decl, self.checker.name(callee.decl));
        let params = self.checker.signature(decl).params;
        let taints: Vec<Taint> = args.iter().map(|arg| self.value(arg)).collect();
        let all = taints
            .iter()
            .zip(params)
            .filter(|(_, param)| param.mode != Mode::Out)
            .fold(Taint::default(), |all, (&taint, _)| all | taint);
        let lost = Taint { has_derivative: false, lost_at: all.has_derivative.then_some((span, decl)) };
        if self.checker.is_core(decl) {
            return match name {
                _ if name.starts_with("operator") || SMOOTH.split_whitespace().any(|smooth| smooth == name) => all,
                _ if MIXING.iter().any(|start| name.starts_with(start)) || REINTERPRETING.contains(&name) => lost,
                _ => Taint::default(),
            };
        }
        let is_deliberate = self.checker.derivation(decl).is_some_and(|derivation| derivation.direction.is_none());
        let is_differentiable = self.checker.is_differentiable(decl, self.direction);
        let (pairings, result) = self.checker.pairings(decl, false);
        let inputs = taints.iter().zip(&pairings).filter(|&(_, &pairing)| pairing == Pairing::Value);
        let passed = inputs.fold(Taint::default(), |all, (&taint, _)| all | taint);
        let outcome = match (is_deliberate, is_differentiable) {
            (true, _) => Taint::default(),
            (_, true) => passed,
            _ => lost,
        };
        for ((arg, param), pairing) in args.iter().zip(params).zip(pairings) {
            if matches!(param.mode, Mode::Out | Mode::InOut) {
                let is_always_derived = is_differentiable && !is_deliberate && param.mode == Mode::InOut;
                let taint = Taint {
                    has_derivative: outcome.has_derivative || is_always_derived && self.is_in_constant_field(arg),
                    ..outcome
                };
                self.assign(arg, if pairing == Pairing::Value { taint } else { Taint::default() }, true);
            }
        }
        if result == Pairing::Value || !is_differentiable { outcome } else { Taint::default() }
    }

    fn assign(&mut self, place: &Expr<'a>, taint: Taint, is_whole: bool) {
        let holds_derivatives = match place.kind {
            ExprKind::Local(local) => {
                self.set(local, if is_whole { taint } else { taint | self.locals[local] });
                let output = self.outputs.get(local.index()).copied().flatten();
                self.note_output(taint, output == Some(true));
                output != Some(false)
            }
            ExprKind::Field(whole, index) if self.is_constant_field(whole, index) => false,
            ExprKind::Field(whole, _)
            | ExprKind::Index(whole, _)
            | ExprKind::Swizzle(whole, _)
            | ExprKind::MatrixSwizzle(whole, _)
            | ExprKind::Convert(whole) => {
                return self.assign(whole, taint, false);
            }
            ExprKind::Accessor { storage, .. } => {
                !self.checker.is_core(storage.decl) || self.checker.receiver(*storage).is_some()
            }
            ExprKind::Variable(_) | ExprKind::Deref(_) | ExprKind::Content(_) => false,
            _ => true,
        };
        if taint.has_derivative && !holds_derivatives && self.is_new(place.span) {
            let error = Diagnostic::error(
                codes::LOST_DERIVATIVE,
                place.span,
                "this cannot hold the derivative of what is stored in it",
            );
            self.checker.report(error.help("write `detach(..)` around the value if the derivative should stop here"));
        }
    }

    fn is_constant_field(&mut self, whole: &Expr<'a>, index: u32) -> bool {
        matches!(self.checker.kind(whole.ty), TyKind::Struct(it) if !self.checker.is_core(it.decl))
            && (self.checker.pairing(whole.ty) != Pairing::Value || {
                let field = self.checker.fields(whole.ty)[index as usize];
                !self.checker.is_differentiable_field(field)
            })
    }

    fn is_in_constant_field(&mut self, place: &Expr<'a>) -> bool {
        matches!(place.kind, ExprKind::Field(whole, index) if self.is_constant_field(whole, index) || self.is_in_constant_field(whole))
    }

    fn note_output(&mut self, taint: Taint, is_differentiable: bool) {
        if let Some((span, callee)) = taint.lost_at.filter(|&(span, _)| is_differentiable && self.is_new(span)) {
            let (name, word) = (self.checker.name(callee), super::direction_words(self.direction).0);
            let is_tolerated = self.checker.is_core(callee) && REINTERPRETING.contains(&name);
            let error = (if is_tolerated { Diagnostic::warning } else { Diagnostic::error })(
                codes::LOST_DERIVATIVE,
                span,
                format!("a derivative is lost here: `{name}` has no {word} derivative"),
            );
            self.checker.report(error.help("make it `[Differentiable]`, or write `no_diff` before the call"));
        }
    }

    fn is_new(&mut self, span: Span) -> bool {
        let is_new = !self.reported.contains(&span);
        self.reported.extend(is_new.then_some(span));
        is_new
    }
}
