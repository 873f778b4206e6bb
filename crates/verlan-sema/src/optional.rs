//! `Optional<T>`, and the `is` and `as` that produce one.

use verlan_base::{Number, Span};
use verlan_syntax::ast;

use crate::checker::error_expr;
use crate::entity::{Entity, Overloads};
use crate::tree::{Expr, ExprKind};
use crate::ty::{DeclRef, Ty, TyKind};
use crate::{Checker, codes};

impl<'a> Checker<'a> {
    pub(crate) fn optional_payload(&self, ty: Ty) -> Option<Ty> {
        match self.kind(ty) {
            TyKind::Struct(it) if self.is_core(it.decl) && self.name(it.decl) == "Optional" => it.args.first().copied(),
            _ => None,
        }
    }

    pub(crate) fn optional_of(&mut self, payload: Ty) -> Ty {
        let Some(decl) = self.core_decl("Optional") else { return Ty::ERROR };
        self.intern(TyKind::Struct(DeclRef { decl, args: self.slice(&[payload]) }))
    }

    pub(crate) fn some(&mut self, value: Expr<'a>) -> Expr<'a> {
        let parts = [value, boolean(true, value.span)];
        Expr { kind: ExprKind::Aggregate(self.slice(&parts)), ty: self.optional_of(value.ty), span: value.span }
    }

    pub(crate) fn has_value(&self, optional: Expr<'a>) -> Expr<'a> {
        Expr { kind: ExprKind::Field(self.alloc(optional), 1), ty: Ty::BOOL, span: optional.span }
    }

    /// An optional with its value, if it has one, converted to `payload`.
    pub(crate) fn convert_optional(&mut self, optional: Expr<'a>, payload: Ty) -> Expr<'a> {
        let (ty, span) = (self.optional_payload(optional.ty).unwrap_or(Ty::ERROR), optional.span);
        self.with_value(optional, |checker, optional| {
            let value = checker.coerce(Expr { kind: ExprKind::Field(checker.alloc(optional), 0), ty, span }, payload);
            let then = checker.some(value);
            checker.choose(checker.has_value(optional), then, Expr { kind: ExprKind::Zero, ..then }, span)
        })
    }

    pub(crate) fn type_test(&mut self, subject: &'a ast::Expr<'a>, ty: &'a ast::Expr<'a>, span: Span) -> Expr<'a> {
        let (entity, ty) = (self.entity(subject), self.resolve_type(ty));
        if let Entity::Type(tested) | Entity::Value(Expr { ty: tested, .. }) = entity {
            self.cx.tested_types.push(tested);
        }
        match entity {
            Entity::Value(value) => self.holds(value, ty, span),
            _ => Expr { kind: ExprKind::TypeTest(self.expect_type(entity, subject.span), ty), ty: Ty::BOOL, span },
        }
    }

    fn holds(&mut self, value: Expr<'a>, ty: Ty, span: Span) -> Expr<'a> {
        let is_dynamic = self.is_interface_value(value.ty) && !self.is_subtype(value.ty, ty);
        if is_dynamic && matches!(self.kind(ty), TyKind::Interface(_)) {
            self.error(
                codes::INVALID_OPERANDS,
                span,
                "an interface value can be tested for a type, but not for another interface",
            );
        }
        let own = self.settled(value.ty);
        let is_fixed = [own, ty].iter().all(|&it| !self.is_dependent(it) && !self.is_interface_value(it));
        if is_fixed
            && !self.is_core(self.cx.decl)
            && !self.is_in_instance()
            && !self.is_subtype(own, ty)
            && !self.is_subtype(ty, own)
        {
            let (own, ty) = (self.type_name(own), self.type_name(ty));
            self.error(codes::INVALID_OPERANDS, span, format!("a `{own}` is never a `{ty}`"));
        }
        let kind = if is_dynamic { ExprKind::Holds(self.alloc(value), ty) } else { ExprKind::TypeTest(own, ty) };
        Expr { kind, ty: Ty::BOOL, span }
    }

    pub(crate) fn is_interface_value(&self, ty: Ty) -> bool {
        match self.kind(ty) {
            TyKind::Associated(it) => it.args.last().is_some_and(|&owner| self.is_interface_value(owner)),
            kind => matches!(kind, TyKind::Interface(_) | TyKind::Conjunction(_)),
        }
    }

    /// In `value.Associated.function`, only the interface value tells which type's function is meant.
    pub(crate) fn with_dynamic_subject(
        &mut self,
        member: Entity<'a>,
        owner: Entity<'a>,
        mut syntax: &'a ast::Expr<'a>,
    ) -> Entity<'a> {
        let (Entity::Overloads(overloads), Entity::Type(ty)) = (member, owner) else { return member };
        while self.is_interface_value(ty)
            && let ast::ExprKind::Member { base, .. } = syntax.kind
        {
            if let Entity::Value(subject) = self.entity(base) {
                return Entity::Overloads(Overloads { this: Some(self.alloc(subject)), ..overloads });
            }
            syntax = base;
        }
        member
    }

    /// `ty` as it is where the interface value of type `interface` holds a `held`, if it is that type or one associated
    /// with it.
    pub fn opened(&mut self, ty: Ty, interface: Ty, held: Ty) -> Ty {
        match self.kind(ty) {
            _ if ty == interface => held,
            TyKind::Associated(it) if let Some((&owner, rest)) = it.args.split_last() => {
                let owner = self.opened(owner, interface, held);
                self.associated(DeclRef { args: self.append(rest, owner), ..it })
            }
            _ => ty,
        }
    }

    /// `value as T`.
    pub(crate) fn try_cast(&mut self, value: &'a ast::Expr<'a>, ty: &'a ast::Expr<'a>, span: Span) -> Expr<'a> {
        let (value, ty) = (self.value(value), self.resolve_type(ty));
        if value.ty == Ty::ERROR || ty == Ty::ERROR {
            return error_expr(span);
        }
        let value = self.settle(value);
        self.with_value(value, |checker, value| {
            let condition = checker.holds(value, ty, span);
            let inner = match condition.kind {
                ExprKind::Holds(..) => Expr { kind: ExprKind::FromInterface(checker.alloc(value)), ty, span },
                _ if checker.is_subtype(value.ty, ty) => checker.coerce(value, ty),
                _ if checker.is_interface_value(ty) => {
                    Expr { kind: ExprKind::ToInterface(checker.alloc(value)), ty, span }
                }
                _ => Expr { kind: ExprKind::Convert(checker.alloc(value)), ty, span },
            };
            let then = checker.some(inner);
            checker.choose(condition, then, Expr { kind: ExprKind::Zero, ..then }, span)
        })
    }
}

pub(crate) fn boolean<'a>(value: bool, span: Span) -> Expr<'a> {
    Expr { kind: ExprKind::Number(Number::from_bool(value)), ty: Ty::BOOL, span }
}
