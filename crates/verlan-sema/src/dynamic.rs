//! What may be asked of a type that is known only by its interfaces.

use verlan_base::{Attr, Diagnostic, Span};
use verlan_syntax::ast::ConstraintKind;

use crate::decl::Kind;
use crate::tree::{Expr, ExprKind, LocalId};
use crate::ty::{DeclId, DeclRef, Ty, TyKind};
use crate::{Checker, codes};

impl<'a> Checker<'a> {
    /// `args` start with `this`, if the callee has one.
    pub(crate) fn check_requirement_call(&mut self, callee: DeclRef<'a>, args: &[Expr<'a>], span: Span) {
        if self.is_core(self.cx.decl) {
            return;
        }
        let Some((position, receiver)) = self.receiver(callee) else { return };
        if self.is_interface_value(receiver) {
            self.check_same_subject(callee.decl, position, args);
        } else if !self.cx.tested_types.contains(&receiver)
            && self.conforms_only_optionally(receiver, self.decls[callee.decl].parent)
        {
            let (name, ty) = (self.name(callee.decl), self.type_name(receiver));
            let error = Diagnostic::error(
                codes::UNMET_CONSTRAINT,
                span,
                format!("`{ty}` has `{name}` only by an optional constraint"),
            );
            self.report(
                error.help(format!("call it inside `if ({ty} is {})`", self.name(self.decls[callee.decl].parent))),
            );
        }
    }

    fn conforms_only_optionally(&mut self, ty: Ty, interface: DeclId) -> bool {
        let TyKind::Param(param) = self.kind(ty) else { return false };
        let stated = self.constraints(self.decls[param].parent);
        if !stated.iter().any(|it| it.optional) {
            return false;
        }
        let mut providers = stated
            .iter()
            .filter(|it| it.subject == ty && it.kind == ConstraintKind::Conforms)
            .filter(|it| {
                self.supertypes(it.bound)
                    .iter()
                    .any(|&base| matches!(self.kind(base), TyKind::Interface(base) if base.decl == interface))
            })
            .peekable();
        providers.peek().is_some() && providers.all(|it| it.optional)
    }

    /// Two interface values may hold different types, so neither takes what belongs to the other.
    fn check_same_subject(&mut self, requirement: DeclId, this_position: usize, args: &[Expr<'a>]) {
        let signature = self.signature(requirement);
        let Some(subject) = args.first().filter(|_| signature.has_this).and_then(|this| self.opened_from(this)) else {
            return;
        };
        let TyKind::Param(this) = self.kind(self.decls[requirement].identity[this_position]) else { return };
        for (param, arg) in signature.params.iter().zip(args).skip(1) {
            if self.mentions(param.ty, this) && self.opened_from(arg).is_some_and(|other| other != subject) {
                let error = Diagnostic::error(
                    codes::TYPE_MISMATCH,
                    arg.span,
                    "this comes from another interface value, which may hold another type",
                );
                self.report(error.note(args[0].span, "the method is this value's"));
            }
        }
    }

    /// The local interface value that decides the type of `value`, where that is plain to see.
    pub(crate) fn opened_from(&self, value: &Expr<'a>) -> Option<LocalId> {
        match value.kind {
            _ if !self.is_interface_value(value.ty) => None,
            ExprKind::Local(local) => {
                let is_whole = matches!(self.kind(value.ty), TyKind::Interface(_));
                self.cx.subjects.get(&local).copied().or(is_whole.then_some(local))
            }
            ExprKind::Call { callee, args: [this, ..] } => {
                let signature = (*self.memos.signatures.get(&callee.decl)?)?;
                (signature.has_this && self.is_dependent(signature.result)).then(|| self.opened_from(this))?
            }
            _ => None,
        }
    }

    /// The rules for an interface that is marked `dyn`, and for the types that conform to one.
    pub(crate) fn check_dyn(&mut self, decl: DeclId) {
        let is_strict = self.modules[self.decls[decl].module].rules.strict_dyn;
        let is_dyn = |checker: &Self, ty: Ty| matches!(checker.kind(ty), TyKind::Interface(it) if checker.has(it.decl, Attr::Dyn));
        let (data, container) = (self.decls[decl], self.container(decl));
        let conformer = if matches!(data.kind, Kind::Variable) { container } else { decl };
        let conforms = self.bases(conformer).iter().any(|&base| is_dyn(self, base));
        let is_member = is_strict && self.has(container, Attr::Dyn);
        let message = match data.kind {
            Kind::Variable
                if conforms
                    && self.is_field(decl)
                    && let ty = self.variable(decl).ty
                    && !self.is_packable(ty) =>
            {
                "a type of a `dyn` interface can hold only data that can be copied and has a size"
            }
            Kind::Interface if is_strict && self.has(decl, Attr::Dyn) && !data.params.is_empty() => {
                "a `dyn` interface cannot be generic"
            }
            Kind::Interface
                if is_strict
                    && self.has(decl, Attr::Dyn)
                    && !self.bases(decl).iter().all(|&base| is_dyn(self, base)) =>
            {
                "a `dyn` interface can inherit only from others"
            }
            Kind::AssociatedType if is_member => "a `dyn` interface cannot have an associated type",
            Kind::Function if is_member && !data.params.is_empty() => "a `dyn` interface cannot have a generic method",
            Kind::Function if is_member && (self.has(decl, Attr::Mutating) || self.has(decl, Attr::Differentiable)) => {
                "a method of a `dyn` interface cannot be mutating or differentiable"
            }
            Kind::Extension if is_strict && conforms => "an extension cannot add a `dyn` interface to a type",
            Kind::Struct if is_strict && conforms && !data.params.is_empty() => {
                "a generic type cannot conform to a `dyn` interface"
            }
            _ => return,
        };
        self.error(codes::INVALID_DECLARATION, self.span(decl), message);
    }

    fn is_packable(&mut self, ty: Ty) -> bool {
        match self.kind(ty) {
            TyKind::Array(element, length) => length.is_some() && self.is_packable(element),
            TyKind::Struct(it) => {
                !self.has(it.decl, Attr::NonCopyable)
                    && !matches!(self.intrinsic_type(ty), Some(("texture" | "sampler" | "buffer" | "rayQuery", _)))
                    && self.fields(ty).iter().all(|field| self.is_packable(field.ty))
            }
            _ => true,
        }
    }
}
