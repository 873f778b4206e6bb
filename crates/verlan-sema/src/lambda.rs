//! Lambdas and functions as values. Each is a struct of what it captures, whose `operator()` makes it an `IFunc`.

use smallvec::SmallVec;
use verlan_base::{Id, Span};
use verlan_syntax::ast::{self, DeclKind, Ident};

use crate::context::{Context, plain};
use crate::decl::Kind;
use crate::entity::Overloads;
use crate::expr::Values;
use crate::structs::StructLayout;
use crate::tree::{Body, Expr, ExprKind, Field, LocalId, Mode, Param, Signature, Stmt, StmtKind};
use crate::ty::{DeclId, DeclRef, Ty, TyKind};
use crate::{Checker, codes};

/// A new struct and its `operator()`, neither of them defined yet.
#[derive(Clone, Copy)]
struct Closure {
    decl: DeclId,
    ty: Ty,
    call: DeclId,
}

impl<'a> Checker<'a> {
    /// `functype(params) -> result`.
    pub(crate) fn function_type(&mut self, params: &[Ty], result: Ty) -> Ty {
        let Some(decl) = self.core_decl("IFunc") else { return Ty::ERROR };
        let params = self.pack_of(params);
        self.intern(TyKind::Interface(DeclRef { decl, args: self.slice(&[result, params]) }))
    }

    pub(crate) fn lambda(&mut self, params: &'a [ast::Decl<'a>], body: &'a ast::Stmt<'a>, span: Span) -> Expr<'a> {
        let closure = self.declare_closure(Ident { name: self.word("lambda"), span }, params);
        let params: SmallVec<[Param<'a>; 4]> =
            params.iter().map(|param| self.resolve_param(param, closure.call)).collect();
        let (signature, outer) = self.enter_closure(closure, &params, span);
        let first_outer = self.cx.locals.len();
        self.adopt_locals(&outer);
        let constants: Vec<_> = outer.locals.items().iter().map(|state| state.value).collect();
        let inner = std::mem::replace(&mut self.cx, outer);
        let constants: Vec<_> = constants.into_iter().map(|value| self.as_literal(value?)).collect();
        let outer = std::mem::replace(&mut self.cx, inner);
        self.cx.locals.items_mut()[first_outer..].iter_mut().zip(constants).for_each(|(state, it)| state.value = it);

        let stmts = self.nested(body);
        let signature = Signature { result: self.cx.lambda_result.flatten().unwrap_or(Ty::VOID), ..signature };
        if !matches!(signature.result, Ty::VOID | Ty::ERROR) && self.can_complete(stmts) {
            self.error(codes::MISSING_RETURN, span, "this lambda must return a value on every path");
        }
        let copies = (first_outer..first_outer + outer.locals.len()).map(LocalId::new);
        let captured: Vec<LocalId> = copies.filter(|&copy| self.cx.locals[copy].is_used.get()).collect();
        for local in captured.iter().map(|&copy| self.cx.locals[copy].local) {
            if matches!(self.kind(local.ty), TyKind::Struct(it) if self.has(it.decl, verlan_base::Attr::NonCopyable)) {
                self.error(
                    codes::INVALID_TYPE,
                    span,
                    format!("a lambda copies what it uses, and `{}` cannot be copied", local.name),
                );
            }
        }
        let this = self.alloc(self.local_expr(LocalId(0), span));
        let unpacking = (0..).zip(&captured).map(|(index, &copy)| {
            let field = Expr { kind: ExprKind::Field(this, index), ..self.local_expr(copy, span) };
            plain(StmtKind::Let(copy, Some(self.alloc(field))), span)
        });
        let stmts: Vec<Stmt<'a>> = unpacking.chain(stmts.iter().copied()).collect();
        let body = self.finish_body(&stmts);
        self.cx = outer;
        let captured: Vec<LocalId> = captured.iter().map(|copy| LocalId::new(copy.index() - first_outer)).collect();
        let captured: Vec<_> =
            captured.iter().map(|&it| (self.cx.locals[it].local.name, self.local_expr(it, span))).collect();
        self.define_closure(closure, &captured, signature, body, span)
    }

    /// A constant that means the same in any body.
    fn as_literal(&mut self, value: &Expr<'a>) -> Option<&'a Expr<'a>> {
        let number = self.evaluate_number(value)?;
        Some(self.alloc(Expr { kind: ExprKind::Number(number), ..*value }))
    }

    /// A `return` in a lambda. The first decides the type of the result.
    pub(crate) fn lambda_return(&mut self, value: Option<&'a ast::Expr<'a>>, span: Span) -> StmtKind<'a> {
        let value = value.map(|value| self.discarded(value));
        let ty = value.map_or(Ty::VOID, |value| value.ty);
        let result = self.cx.lambda_result.flatten().unwrap_or(ty);
        self.cx.lambda_result = Some(Some(result));
        if !self.is_same_type(ty, result) {
            let (ty, result) = (self.type_name(ty), self.type_name(result));
            self.error(codes::TYPE_MISMATCH, span, format!("this lambda returns both `{result}` and `{ty}`"));
        }
        StmtKind::Return(value.map(|value| self.alloc(value)))
    }

    /// A function that is named but not called, if the name means just one.
    pub(crate) fn function_value(&mut self, overloads: Overloads<'a>, span: Span) -> Option<Expr<'a>> {
        let ([only], false) = (overloads.candidates, self.cx.rules.is_hlsl()) else { return None };
        let explicit = overloads.explicit.unwrap_or_default();
        let function = DeclRef { args: self.slice(&[only.reference.args, explicit].concat()), ..only.reference };
        if explicit.len() != self.decls[function.decl].params.len() || self.signature(function.decl).has_this {
            return None;
        }
        let called = self.substituted_signature(function);
        let closure = self.declare_closure(overloads.name, self.param_syntax(function.decl));
        let (signature, outer) = self.enter_closure(closure, called.params, span);
        let call = self.forward_params(function, None, signature, span);
        let body = self.body_of_value(call);
        self.cx = outer;
        Some(self.define_closure(closure, &[], Signature { result: called.result, ..signature }, body, span))
    }

    /// The call of a lambda that fits the `functype` `to` once its result is converted, and the type that it needs.
    pub(crate) fn call_to_adapt(&mut self, from: Ty, to: Ty) -> Option<(DeclId, Ty)> {
        let (TyKind::Struct(it), TyKind::Interface(DeclRef { args: &[result, _], .. })) =
            (self.kind(from), self.kind(to))
        else {
            return None;
        };
        let name = self.word("operator()");
        let call =
            *self.declared(it.decl, name).first().filter(|&&it| matches!(self.decls[it].kind, Kind::Synthetic))?;
        let signature = self.substituted_signature(DeclRef { decl: call, args: it.args });
        let params: SmallVec<[Ty; 4]> = signature.explicit_params().iter().map(|param| param.ty).collect();
        (self.function_type(&params, result) == to && self.is_convertible(signature.result, result, true))
            .then_some((call, result))
    }

    /// A lambda that makes `call` on `inner`, and converts what it gives.
    pub(crate) fn adapted(&mut self, inner: Expr<'a>, call: DeclId, result: Ty) -> Expr<'a> {
        let (TyKind::Struct(DeclRef { args, .. }), span) = (self.kind(inner.ty), inner.span) else { return inner };
        let call = DeclRef { decl: call, args };
        let called = self.substituted_signature(call);
        let closure = self.declare_closure(Ident { name: self.word("lambda"), span }, self.param_syntax(call.decl));
        let (signature, outer) = self.enter_closure(closure, called.explicit_params(), span);
        let this = Expr { kind: ExprKind::Field(self.alloc(self.local_expr(LocalId(0), span)), 0), ..inner };
        let value = self.forward_params(call, Some(self.alloc(this)), signature, span);
        let value = self.coerce(value, result);
        let body = self.body_of_value(value);
        self.cx = outer;
        self.define_closure(closure, &[("inner", inner)], Signature { result, ..signature }, body, span)
    }

    fn forward_params(
        &mut self,
        to: DeclRef<'a>,
        this: Option<&'a Expr<'a>>,
        own: Signature<'a>,
        span: Span,
    ) -> Expr<'a> {
        let args: Values<'a> = (1..own.params.len()).map(|index| self.local_expr(LocalId::new(index), span)).collect();
        self.finish_call(to, this, &args, span)
    }

    fn declare_closure(&mut self, name: Ident, params: &'a [ast::Decl<'a>]) -> Closure {
        let decl = self.add_decl(Kind::Struct, name, self.cx.decl, self.cx.module);
        let name = Ident { name: self.word("operator()"), ..name };
        let call = self.add_decl(Kind::Synthetic, name, decl, self.cx.module);
        let function = self.alloc(ast::Function { params, result: None, throws: None, is_const: true, body: None });
        let modifiers =
            [ast::Modifier { attr: verlan_base::Attr::Public, name: name.name, args: &[], span: name.span }];
        let syntax = ast::Decl {
            kind: DeclKind::Function(function),
            name,
            modifiers: self.slice(&modifiers),
            ..*self.decls[call].syntax
        };
        self.decls[call].syntax = self.alloc(syntax);
        self.enter(decl, call);
        Closure { decl, ty: self.self_type(decl), call }
    }

    /// Starts the body of `operator()`, in which names mean what they do here. Gives back the context that it replaces.
    fn enter_closure(
        &mut self,
        closure: Closure,
        params: &[Param<'a>],
        span: Span,
    ) -> (Signature<'a>, Box<Context<'a>>) {
        let this =
            Param { name: "", ty: closure.ty, mode: Mode::In, is_constexpr: false, has_default: false, decl: None };
        let params = self.slice(&[&[this], params].concat());
        let signature = Signature { params, has_this: true, result: Ty::VOID, returns_ref: false, throws: None };
        let inner = Box::new(Context::new(self.cx.decl, self.cx.module, self.cx.rules));
        let outer = std::mem::replace(&mut self.cx, inner);
        self.declare_params(signature, span);
        self.cx.lambda_result = Some(None);
        (signature, outer)
    }

    fn define_closure(
        &mut self,
        closure: Closure,
        captured: &[(&'a str, Expr<'a>)],
        signature: Signature<'a>,
        body: Body<'a>,
        span: Span,
    ) -> Expr<'a> {
        let field = |&(name, value): &(&'a str, Expr<'a>)| Field {
            name,
            ty: value.ty,
            decl: None,
            is_base: false,
            order: None,
        };
        let fields: Vec<_> = captured.iter().map(field).collect();
        let layout = StructLayout { fields: self.slice(&fields), members: &[] };
        self.memos.layouts.insert(closure.decl, Some(layout));
        self.define_synthetic(closure.call, signature, body);
        let params: SmallVec<[Ty; 4]> = signature.explicit_params().iter().map(|param| param.ty).collect();
        let conformance = self.function_type(&params, signature.result);
        self.memos.bases.insert(closure.decl, Some(self.slice(&[conformance])));
        let values: Values<'a> = captured.iter().map(|it| it.1).collect();
        let ty = if conformance == Ty::ERROR { Ty::ERROR } else { closure.ty };
        Expr { kind: ExprKind::Aggregate(self.slice(&values)), ty, span }
    }
}
