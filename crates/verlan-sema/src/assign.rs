//! `=`, `+=` and `++`.

use crate::Checker;
use crate::checker::error_expr;
use crate::lookup::Found;
use crate::tree::{Expr, ExprKind};
use crate::ty::{Ty, TyKind};
use verlan_base::{Attr, BinaryOp, Number, Scalar, Span};
use verlan_syntax::ast::{self};

impl<'a> Checker<'a> {
    fn may_overload_assignment(&self, ty: Ty) -> bool {
        self.tables.has_user_operators || self.intrinsic_type(ty).is_some_and(|(name, _)| name == "transparent")
    }

    /// In HLSL, as in C++, an assignment names its left side. Gives the assignment and that place.
    pub(crate) fn assigned_place(&self, expr: Expr<'a>) -> Option<(Expr<'a>, Expr<'a>)> {
        match expr.kind {
            ExprKind::Assign(place, _) | ExprKind::Update { place, gives_old: false, .. }
                if self.cx.rules.is_hlsl() && !self.may_write(place) =>
            {
                Some((expr, *place))
            }
            ExprKind::Let { body, .. } | ExprKind::Comma(_, body) => {
                self.assigned_place(*body).map(|(_, place)| (expr, place))
            }
            _ => None,
        }
    }

    pub(crate) fn assign(&mut self, place: Expr<'a>, value: Expr<'a>, span: Span) -> Expr<'a> {
        if let Some((first, place)) = self.assigned_place(place) {
            let second = self.assign(place, value, span);
            return self.sequence(first, second);
        }
        if self.may_overload_assignment(place.ty)
            && place.ty != value.ty
            && let Some(call) = self.overloaded("=", &[place, value], span)
        {
            return call;
        }
        if !self.require_writable(&place) {
            return error_expr(span);
        }
        let value = self.coerce(value, place.ty);
        Expr { kind: ExprKind::Assign(self.alloc(place), self.alloc(value)), ty: place.ty, span }
    }

    pub(crate) fn compound_assign(&mut self, op: BinaryOp, place: Expr<'a>, value: Expr<'a>, span: Span) -> Expr<'a> {
        if let Some((first, place)) = self.assigned_place(place) {
            let second = self.compound_assign(op, place, value, span);
            return self.sequence(first, second);
        }
        if self.may_overload_assignment(place.ty)
            && self.numeric(place.ty).is_none()
            && let Some(call) = self.overloaded(&[op.symbol(), "="].concat(), &[place, value], span)
        {
            return call;
        }
        if self.cx.rules.is_hlsl() && !op.is_bitwise() && self.element_of(place.ty) == Ty::BOOL {
            return self.operand_error(&[op.symbol(), "="].concat(), &[place, value], span);
        }
        let value = if op.is_shift() { value } else { self.with_element_of_place(value, place.ty) };
        // The right side goes first, since it may write to the place.
        if self.may_write(&value) {
            let value = self.typed(value);
            return self.with_value(value, |checker, value| checker.update(op, place, value, false, span));
        }
        self.update(op, place, value, false, span)
    }

    /// Slang's `+=` and its kin take two operands of one element type, so `count *= 1.5` multiplies by 1.
    fn with_element_of_place(&mut self, value: Expr<'a>, place: Ty) -> Expr<'a> {
        if value.ty == place || self.cx.rules.widening_compound_assignment || self.is_core(self.cx.decl) {
            return value;
        }
        let elements = [place, value.ty].map(|ty| self.element_of(ty));
        if !elements.iter().all(|&element| self.as_scalar(element).is_some()) {
            return value;
        }
        let ty = self.with_element(value.ty, elements[0]);
        self.coerce(value, ty)
    }

    pub(crate) fn step(&mut self, op: BinaryOp, is_prefix: bool, operand: &'a ast::Expr<'a>, span: Span) -> Expr<'a> {
        let place = self.value(operand);
        let one = Expr { kind: ExprKind::Number(Number::from_int(Scalar::I64, 1)), ty: Ty::LITERAL_INT, span };
        let symbol = op.symbol().repeat(2);
        if matches!(self.kind(place.ty), TyKind::Struct(_)) {
            let mut overloads = self.free_operators(&symbol, span);
            let other_side = if is_prefix { Attr::Postfix } else { Attr::Prefix };
            let fitting: Found<'a> =
                overloads.candidates.iter().copied().filter(|it| !self.has(it.reference.decl, other_side)).collect();
            overloads.candidates = self.slice(&fitting);
            return match self.choose_overload(overloads, &[place]) {
                Ok(choice) => self.finish_call(choice.callee, None, &[place], span),
                Err(_) => self.overloaded_or_error(&symbol, &[place], span),
            };
        }
        if self.element_of(place.ty) == Ty::BOOL || matches!(self.kind(place.ty), TyKind::Enum(_)) {
            return self.operand_error(&symbol, &[place], span);
        }
        self.update(op, place, one, !is_prefix, span)
    }

    fn update(&mut self, op: BinaryOp, place: Expr<'a>, operand: Expr<'a>, gives_old: bool, span: Span) -> Expr<'a> {
        if !self.require_writable(&place) {
            return error_expr(span);
        }
        let old = self.add_local("", place.ty, span);
        let value = self.binary(op, self.local_expr(old, span), operand, span);
        let value = if matches!(self.kind(place.ty), TyKind::Enum(_)) {
            self.cast(value, place.ty, span)
        } else {
            self.coerce(value, place.ty)
        };
        Expr {
            kind: ExprKind::Update { place: self.alloc(place), old, value: self.alloc(value), gives_old },
            ty: place.ty,
            span,
        }
    }
}
