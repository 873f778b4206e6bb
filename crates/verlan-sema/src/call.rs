//! Calls: from the callee and the arguments to a `Call` node.

use verlan_base::Attr;
use verlan_base::Span;
use verlan_syntax::Name;
use verlan_syntax::ast::{self, ExprKind as Syntax, Ident};

use crate::checker::error_expr;
use crate::decl::{Kind, ROOT};
use crate::entity::{Entity, Overloads};
use crate::expr::Values;
use crate::lookup::Found;
use crate::members::Member;
use crate::tree::{Expr, ExprKind, Mode, Param};
use crate::ty::{DeclRef, Ty, TyKind};
use crate::{Checker, codes};

impl<'a> Checker<'a> {
    pub(crate) fn call(&mut self, callee: &'a ast::Expr<'a>, args: &'a [ast::Expr<'a>], span: Span) -> Entity<'a> {
        let entity = match callee.kind {
            Syntax::Name(name) if self.cx.rules.is_hlsl() => {
                return self.unqualified_call(Ident { name, span: callee.span }, args, span);
            }
            _ => self.entity(callee),
        };
        self.call_with_syntax(entity, args, callee.span, span)
    }

    fn call_with_syntax(
        &mut self,
        callee: Entity<'a>,
        args: &'a [ast::Expr<'a>],
        callee_span: Span,
        span: Span,
    ) -> Entity<'a> {
        if let Entity::BuiltinFunction(function) = callee {
            return self.call_builtin(function, args, span);
        }
        let args = self.values(args);
        Entity::Value(self.call_entity(callee, &args, callee_span, span))
    }

    /// As in C++, the namespaces of the arguments' types are searched too.
    fn unqualified_call(&mut self, name: Ident, args: &'a [ast::Expr<'a>], span: Span) -> Entity<'a> {
        let mut overloads = match self.find_name(name) {
            Some(Entity::Overloads(overloads)) => overloads,
            Some(other) => return self.call_with_syntax(other, args, name.span, span),
            None => Overloads { name, candidates: &[], this: None, explicit: None },
        };
        let args = self.values(args);
        let associated = self.found_by_arguments(name.name, &args);
        if !associated.is_empty() {
            overloads.candidates = self.slice(&[overloads.candidates, &associated].concat());
        }
        if overloads.candidates.is_empty() {
            return self.resolve_name(name);
        }
        Entity::Value(self.call_overloads(overloads, &args, span))
    }

    pub(crate) fn found_by_arguments(&mut self, name: Name, args: &[Expr<'a>]) -> Found<'a> {
        let mut found = Found::new();
        for arg in args {
            let (TyKind::Struct(it) | TyKind::Enum(it)) = self.kind(arg.ty) else { continue };
            let namespace = self.ancestors(it.decl).find(|&scope| matches!(self.decls[scope].kind, Kind::Namespace));
            if let Some(namespace) =
                namespace.filter(|&namespace| namespace != ROOT || self.is_in_instance() && !self.is_core(it.decl))
            {
                let functions = self.declared(namespace, name).into_iter().filter(|&decl| self.is_function(decl));
                found.extend(
                    functions.map(|decl| Member { reference: DeclRef { decl, args: &[] }, distance: u16::MAX }),
                );
            }
        }
        found
    }

    pub(crate) fn call_entity(
        &mut self,
        callee: Entity<'a>,
        args: &[Expr<'a>],
        callee_span: Span,
        span: Span,
    ) -> Expr<'a> {
        match callee {
            _ if args.iter().any(|arg| arg.ty == Ty::ERROR) => error_expr(span),
            Entity::Error | Entity::Value(Expr { ty: Ty::ERROR, .. }) => error_expr(span),
            Entity::Overloads(overloads) => self.call_overloads(overloads, args, span),
            Entity::ArrayCount(count) if args.is_empty() => count,
            Entity::Type(_) | Entity::Generic(_) | Entity::BuiltinType(_) => {
                let ty = self.constructed_type(callee, args, callee_span);
                self.construct(ty, args, span)
            }
            Entity::Value(object) if let Some(call) = self.overloaded("()", &[&[object], args].concat(), span) => call,
            _ => self.fail(
                codes::NOT_CALLABLE,
                callee_span,
                format!("{} cannot be called like this", self.describe(callee)),
            ),
        }
    }

    pub(crate) fn call_overloads(&mut self, overloads: Overloads<'a>, args: &[Expr<'a>], span: Span) -> Expr<'a> {
        if args.iter().any(|arg| arg.ty == Ty::ERROR)
            || overloads.explicit.is_some_and(|explicit| explicit.contains(&Ty::ERROR))
        {
            return error_expr(span);
        }
        match self.choose_overload(overloads, args) {
            Ok(choice) => self.finish_call(choice.callee, overloads.this, args, span),
            Err(failure) => {
                self.report_failure(failure, self.text(overloads.name.name), args, overloads.name.span);
                error_expr(span)
            }
        }
    }

    /// Converts the arguments of a chosen function, subscript or property, and adds the defaults.
    pub(crate) fn finish_call(
        &mut self,
        callee: DeclRef<'a>,
        this: Option<&'a Expr<'a>>,
        args: &[Expr<'a>],
        span: Span,
    ) -> Expr<'a> {
        self.check_access(callee.decl, span);
        self.note_use(callee.decl, span);
        let signature = self.substituted_signature(callee);
        let is_storage = matches!(self.decls[callee.decl].kind, Kind::Subscript | Kind::Property);
        let grouped = self.group_arguments(callee.decl, args);
        let args = grouped.as_deref().unwrap_or(args);
        if let Some(error) = signature.throws {
            self.note_throwing_call(error, span);
        }
        let mut passed = Values::new();
        let mut effects: Values<'a> =
            this.filter(|object| !signature.has_this && self.may_write(object)).copied().into_iter().collect();
        if signature.has_this {
            let Some(&this) = this else {
                return self.fail(
                    codes::EXPECTED_VALUE,
                    span,
                    format!("`{}` is not static, so it needs an object", self.name(callee.decl)),
                );
            };
            let this = self.coerce(this, signature.params[0].ty);
            passed.push(if is_storage {
                self.accessor_receiver(callee, this)
            } else {
                self.pass_this(this, signature.params[0].mode)
            });
        }
        for (index, &param) in signature.explicit_params().iter().enumerate() {
            passed.push(match (args.get(index), param.decl) {
                (Some(&arg), _)
                    if param.mode != Mode::In
                        && let Some((effect, place)) = self.assigned_place(arg) =>
                {
                    effects.push(effect);
                    self.pass(place, param)
                }
                (Some(&arg), _) => self.pass(arg, param),
                (None, Some(decl)) => {
                    Expr { kind: ExprKind::Initializer(DeclRef { decl, ..callee }), ty: param.ty, span }
                }
                (None, None) => error_expr(span),
            });
        }
        self.check_requirement_call(callee, &passed, span);
        let subject = this.filter(|object| !signature.has_this && self.is_interface_value(object.ty));
        let subject = subject.filter(|_| self.receiver(callee).is_some());
        passed.extend(subject.copied());
        effects.retain(|_| subject.is_none());
        let (callee, args) = (self.alloc(callee), self.slice(&passed));
        let kind =
            if is_storage { ExprKind::Accessor { storage: callee, args } } else { ExprKind::Call { callee, args } };
        let call = Expr { kind, ty: signature.result, span };
        effects.into_iter().rev().fold(call, |rest, effect| self.sequence(effect, rest))
    }

    fn pass_this(&mut self, this: Expr<'a>, mode: Mode) -> Expr<'a> {
        let is_writable = mode != Mode::In && self.why_not_writable(&this).is_none();
        match mode {
            Mode::In => this,
            Mode::ConstRef => self.pass_by_const_ref(this),
            // HLSL calls any method on any object; one that cannot be written is copied.
            _ if !is_writable && self.cx.rules.mutable_this => {
                Expr { kind: ExprKind::Temporary(self.alloc(this)), ..this }
            }
            _ if self.is_copy_of_non_copyable(&this) => self.fail(
                codes::NOT_WRITABLE,
                this.span,
                "this parameter cannot be copied, so to change it, make it `inout`",
            ),
            _ => {
                if self.require_writable(&this) {
                    this
                } else {
                    error_expr(this.span)
                }
            }
        }
    }

    fn is_copy_of_non_copyable(&mut self, this: &Expr<'a>) -> bool {
        let (ExprKind::Local(local), TyKind::Struct(it)) = (this.kind, self.kind(this.ty)) else { return false };
        self.has(it.decl, Attr::NonCopyable)
            && !self.is_core(it.decl)
            && self.cx.lambda_result.is_none()
            && self.function_syntax(self.cx.decl).is_some()
            && self.signature(self.cx.decl).params.get(local.0 as usize).is_some_and(|param| param.mode == Mode::In)
    }

    fn pass_by_const_ref(&mut self, value: Expr<'a>) -> Expr<'a> {
        self.note_address_taken(&value);
        value
    }

    fn pass(&mut self, arg: Expr<'a>, param: Param<'a>) -> Expr<'a> {
        if matches!(param.mode, Mode::In | Mode::ConstRef) {
            let value = self.coerce(arg, param.ty);
            return if param.mode == Mode::In { value } else { self.pass_by_const_ref(value) };
        }
        let is_inline_spirv = param.decl.is_some_and(|decl| self.has(decl, Attr::VkExtReference));
        // HLSL lets a bound resource be passed as `inout`, since only what it refers to is written.
        if self.cx.rules.is_hlsl()
            && param.mode == Mode::InOut
            && self.intrinsic_type(arg.ty).is_some()
            && self.why_not_writable(&arg).is_some()
        {
            return Expr { kind: ExprKind::Temporary(self.alloc(arg)), ..arg };
        }
        if self.cx.is_unevaluated
            || is_inline_spirv && (self.is_place(&arg) || matches!(arg.kind, ExprKind::Accessor { .. }))
        {
            self.note_address_taken(&arg);
        } else if !self.require_writable(&arg) {
            return error_expr(arg.span);
        }
        if arg.ty != param.ty && self.numeric(arg.ty).is_some() {
            self.converted(arg, param.ty)
        } else {
            self.coerce(arg, param.ty)
        }
    }
}
