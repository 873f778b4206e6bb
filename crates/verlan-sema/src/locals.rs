//! Declarations inside a function.

use crate::context::{Binding, plain};
use crate::decl::Kind;
use crate::modifiers::Site;
use crate::optional::boolean;
use crate::tree::{Expr, ExprKind, Stmt, StmtKind, Storage, Variable};
use crate::ty::{DeclId, Ty, TyKind};
use crate::{Checker, codes};
use verlan_base::Attr;
use verlan_syntax::ast::{self, DeclKind};

impl<'a> Checker<'a> {
    pub(crate) fn local_declaration(&mut self, syntax: &'a ast::Decl<'a>, out: &mut Vec<Stmt<'a>>) {
        let has = |attr: Attr| syntax.modifiers.iter().any(|modifier| modifier.attr == attr);
        let is_const = has(Attr::Const) || has(Attr::Constexpr);
        match syntax.kind {
            DeclKind::Variable(variable)
                if !has(Attr::GroupShared) && (!has(Attr::Static) || is_const && variable.init.is_some()) =>
            {
                self.local_variable(syntax, variable, is_const || variable.immutable, out);
            }
            DeclKind::StaticAssert { condition, message } => {
                out.extend(self.static_assert(condition, message).map(|kind| plain(kind, syntax.span)))
            }
            DeclKind::Function(ast::Function { body: None, .. }) => {
                let namespace =
                    self.ancestors(self.cx.decl).find(|&scope| matches!(self.decls[scope].kind, Kind::Namespace));
                if let Some(prototype) = namespace.and_then(|namespace| self.declare(syntax, namespace, self.cx.module))
                {
                    self.decls[prototype].position = self.decls[self.cx.decl].position;
                    self.bind(syntax.name, Binding::Decl(prototype));
                }
            }
            DeclKind::Function(_) | DeclKind::Struct { .. } if syntax.generics.is_some_and(|it| it.is_template) => {
                self.error(codes::INVALID_DECLARATION, syntax.name.span, "a template cannot be inside a function")
            }
            _ => {
                if matches!(syntax.kind, DeclKind::Struct { .. } | DeclKind::Enum { .. }) {
                    self.share_local_constants();
                }
                let Some(decl) = self.declare(syntax, self.cx.decl, self.cx.module) else { return };
                if matches!(self.decls[decl].kind, Kind::Alias | Kind::Variable)
                    && self.decls[decl].params.is_empty()
                    && self.variable_syntax(decl).is_none_or(|it| it.ty.is_some())
                {
                    // Resolved here, where local constants are in scope.
                    let ty = self.resolve_declared_type(decl);
                    self.memos.types.insert(decl, Some(ty));
                }
                if !self.is_function(decl) && !matches!(self.decls[decl].kind, Kind::Using | Kind::Extension) {
                    self.bind(syntax.name, Binding::Decl(decl));
                }
                if let DeclKind::Variable(ast::Variable { ty: Some(_), init: Some(init), .. }) = syntax.kind
                    && self.attempt(|checker| checker.within(decl, |checker| checker.initial_expr(init))).is_none()
                {
                    out.push(self.initialize_once(decl, init));
                }
                self.check_types(&[decl]);
                self.check_declaration(decl);
            }
        }
    }

    /// A local type is checked apart from its function, so it sees the integer constants in scope as declarations.
    fn share_local_constants(&mut self) {
        for name in self.cx.bound_names().collect::<Vec<_>>() {
            let Some(Binding::Local(local)) = self.cx.binding(name) else { continue };
            let value = self.local_expr(local, self.cx.locals[local].local.span);
            if let Some(argument) = self.evaluate(&value, &[]).and_then(|constant| self.constant_term(constant)) {
                let kind = Kind::Bound { argument, ty: Some(value.ty) };
                let constant = self.add_decl(kind, ast::Ident { name, span: value.span }, self.cx.decl, self.cx.module);
                self.tables.scopes.insert((self.cx.decl, name), constant);
                self.tables.names.edit(name).is_declared = true;
            }
        }
    }

    pub(crate) fn is_incomplete(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), TyKind::Struct(it) if self.is_forward(it.decl) && self.is_hlsl_decl(it.decl))
    }

    /// A static local whose value needs other locals gets it when control first passes its declaration.
    fn initialize_once(&mut self, decl: DeclId, init: &'a ast::Expr<'a>) -> Stmt<'a> {
        let (name, span) = (self.decls[decl].name, init.span);
        let done = self.add_decl(Kind::Variable, name, self.cx.decl, self.cx.module);
        let unset = self.within(done, |checker| checker.body_of_value(boolean(false, span)));
        self.memos.variables.insert(done, Some(Variable { ty: Ty::BOOL, storage: Storage::Static, order: None }));
        self.memos.initializers.insert(done, Some(Some(unset)));
        self.memos.initializers.insert(decl, Some(None));
        let [variable, done] = [decl, done].map(|it| self.variable_expr(self.identity_ref(it), None, span));
        let value = self.initialize(Some(variable.ty), init);
        let stores = [(variable, value), (done, boolean(true, span))].map(|(place, value)| {
            let store = Expr { kind: ExprKind::Assign(self.alloc(place), self.alloc(value)), ..place };
            plain(StmtKind::Expr(self.alloc(store)), span)
        });
        plain(StmtKind::If { condition: self.alloc(done), then: &[], otherwise: self.slice(&stores) }, span)
    }

    fn local_variable(
        &mut self,
        syntax: &'a ast::Decl<'a>,
        variable: ast::Variable<'a>,
        is_const: bool,
        out: &mut Vec<Stmt<'a>>,
    ) {
        let span = syntax.name.span;
        let declared = variable.ty.map(|ty| self.resolve_type(ty));
        let complete = declared.filter(|&ty| !matches!(self.kind(ty), TyKind::Array(_, None)));
        let local = self.add_local(self.text(syntax.name.name), complete.unwrap_or(Ty::ERROR), span);
        // In HLSL, as in C, a variable is in scope in its own initialiser.
        let is_bound_early = self.cx.rules.is_hlsl() && complete.is_some();
        if is_bound_early {
            self.bind(syntax.name, Binding::Local(local));
        }
        let value = match (variable.init, declared) {
            (Some(init), _) => Some(self.initialize(declared, init)),
            (None, Some(ty)) if self.options().source.zero_initialize => Some(self.default_expr(ty, span)),
            (None, Some(ty)) => self.implicit_value(ty, span),
            (None, None) => Some(self.fail(codes::EXPECTED_TYPE, span, "a variable needs a type or a value")),
        };
        let value = value.map(|value| self.alloc(value));
        let ty = match complete.or(value.map(|value| value.ty)) {
            Some(Ty::VOID) if let (None, Some(call)) = (declared, value) => {
                return out.push(plain(StmtKind::Expr(call), syntax.span));
            }
            Some(Ty::VOID) => self.fail(codes::INVALID_TYPE, span, "a variable cannot be `void`").ty,
            Some(ty) if let Some(message) = self.local_fault(syntax, ty) => {
                self.fail(codes::INVALID_DECLARATION, span, message).ty
            }
            Some(ty) => ty,
            None => self.fail(codes::INVALID_TYPE, span, "a local array needs a length or a value").ty,
        };
        self.check_modifiers(syntax.modifiers, Site::Local);
        self.record_type_use(ty, span);
        let attributes = self.evaluate_attributes(syntax.modifiers);
        let state = &mut self.cx.locals[local];
        let names_itself = state.is_named;
        (state.local.ty, state.local.attributes, state.is_read_only) = (ty, attributes, is_const);
        state.local.is_written |= names_itself;
        state.value = value.filter(|_| is_const && !names_itself);
        let keeps_type = is_const || declared.is_none() || !matches!(self.kind(ty), TyKind::Interface(_));
        let subject = value.and_then(|value| self.opened_from(value)).filter(|_| keeps_type);
        self.cx.subjects.extend(subject.map(|subject| (local, subject)));
        if !is_bound_early {
            self.bind(syntax.name, Binding::Local(local));
        }
        self.cx.has_unset_local |= value.is_none() || names_itself;
        out.push(plain(StmtKind::Let(local, value.filter(|_| !names_itself)), syntax.span));
        if let Some(value) = value.filter(|_| names_itself) {
            let store = Expr { kind: ExprKind::Assign(self.alloc(self.local_expr(local, span)), value), ..*value };
            out.push(plain(StmtKind::Expr(self.alloc(store)), syntax.span));
        }
    }
}
