//! What a piece of syntax stands for. Types and values share one grammar, so they share one resolver.

use smallvec::SmallVec;
use verlan_base::options::MatrixOrder;
use verlan_base::{Attr, BinaryOp, Code, Diagnostic, Span};
use verlan_syntax::ast::{self, ExprKind as Syntax, Ident};

use crate::builtins::{BuiltinFunction, BuiltinType};
use crate::checker::error_expr;
use crate::decl::{Kind, ROOT};
use crate::members::Member;
use crate::tree::Expr;
use crate::ty::{Args, DeclId, DeclRef, Ty, TyKind};
use crate::{Checker, codes};

#[derive(Clone, Copy)]
pub(crate) enum Entity<'a> {
    Value(Expr<'a>),
    Type(Ty),
    Namespace(DeclId),
    Overloads(Overloads<'a>),
    /// A generic or template type, or a template variable, without its own arguments.
    Generic(DeclRef<'a>),
    BuiltinType(BuiltinType),
    BuiltinFunction(BuiltinFunction),
    /// The `getCount` method of an array, with what it gives.
    ArrayCount(Expr<'a>),
    /// Already reported.
    Error,
}

/// Functions of one name, not yet called.
#[derive(Clone, Copy)]
pub(crate) struct Overloads<'a> {
    pub name: Ident,
    pub candidates: &'a [Member<'a>],
    pub this: Option<&'a Expr<'a>>,
    pub explicit: Option<Args<'a>>,
}

impl<'a> Checker<'a> {
    pub(crate) fn entity(&mut self, syntax: &'a ast::Expr<'a>) -> Entity<'a> {
        let span = syntax.span;
        match syntax.kind {
            Syntax::Error => Entity::Error,
            Syntax::Name(name) => self.resolve_name(Ident { name, span }),
            Syntax::GlobalName(name) => self.namespace_member(ROOT, Ident { name, span }),
            Syntax::Member {
                base: &ast::Expr { kind: Syntax::Member { base: object, name: owner, is_scope: false }, .. },
                name,
                is_scope: true,
            } if self.cx.rules.is_hlsl() => {
                let (object, owner) = (self.value(object), self.resolve_scope_name(owner));
                let owner = self.expect_type(owner, span);
                let part = self.coerce(object, owner);
                self.member(Entity::Value(part), name, span)
            }
            Syntax::Member { base, name, is_scope } => {
                let base_entity = if is_scope { self.scope_entity(base) } else { self.entity(base) };
                let member = self.member(base_entity, name, base.span);
                self.with_dynamic_subject(member, base_entity, base)
            }
            Syntax::Generic { base, args } => {
                let base = self.entity(base);
                self.apply_to_syntax(base, args, span)
            }
            Syntax::Call { callee, args } => self.call(callee, args, span),
            Syntax::Index { base, args } => self.index_or_array(base, args, span),
            Syntax::ArrayOf { element, length } => {
                let element = self.ordered_type(element);
                let length = length.map(|length| self.term(length));
                Entity::Type(self.array_of(element, length, span))
            }
            Syntax::PointerTo(pointee) => {
                let pointee = self.resolve_type(pointee);
                if self.cx.rules.is_hlsl() {
                    self.error(codes::INVALID_TYPE, span, "HLSL has no pointers");
                }
                Entity::Type(self.pointer_to(pointee, Default::default()))
            }
            Syntax::Modified { modifiers, ty } => {
                let ty = self.ordered_type(ty);
                let ty = self.with_order(ty, modifiers);
                let is_const = self.cx.rules.is_hlsl() && modifiers.iter().any(|modifier| modifier.attr == Attr::Const);
                Entity::Type(if is_const { self.with_const(ty) } else { ty })
            }
            Syntax::Binary(BinaryOp::BitAnd, left, right) => match self.entity(left) {
                Entity::Type(left) => {
                    let parts = [left, self.resolve_type(right)];
                    Entity::Type(self.intern(TyKind::Conjunction(self.slice(&parts))))
                }
                entity => {
                    let (left, right) = (self.expect_value(entity, left.span), self.value(right));
                    Entity::Value(self.binary(BinaryOp::BitAnd, left, right, span))
                }
            },
            Syntax::FunctionType { params, result } => {
                let (params, result) = (self.generic_arguments(params), self.resolve_type(result));
                Entity::Type(self.function_type(&params, result))
            }
            Syntax::Expand(pattern) => self.expand(pattern, span),
            Syntax::Each(pack) => self.each_of(pack, span),
            _ => Entity::Value(self.value(syntax)),
        }
    }

    /// A subscript of a value, or an array of a type.
    fn index_or_array(&mut self, base: &'a ast::Expr<'a>, args: &'a [ast::Expr<'a>], span: Span) -> Entity<'a> {
        match self.entity(base) {
            Entity::Value(value) => Entity::Value(self.index(value, args, span)),
            entity => {
                let ty = self.expect_ordered_type(entity, base.span);
                let length = args.first().map(|length| self.term(length));
                Entity::Type(self.array_of(ty, length, span))
            }
        }
    }

    pub(crate) fn resolve_type(&mut self, syntax: &'a ast::Expr<'a>) -> Ty {
        let ty = self.ordered_type(syntax);
        self.split_order(ty).0
    }

    /// A type that keeps its `row_major`, `column_major` or `const` as an `Ordered` or a `Const` around it.
    pub(crate) fn ordered_type(&mut self, syntax: &'a ast::Expr<'a>) -> Ty {
        let entity = self.scope_entity(syntax);
        self.expect_ordered_type(entity, syntax.span)
    }

    pub(crate) fn scope_entity(&mut self, syntax: &'a ast::Expr<'a>) -> Entity<'a> {
        match syntax.kind {
            Syntax::Name(name) => self.resolve_scope_name(Ident { name, span: syntax.span }),
            _ => self.entity(syntax),
        }
    }

    pub(crate) fn split_order(&self, ty: Ty) -> (Ty, Option<MatrixOrder>) {
        match self.kind(ty) {
            TyKind::Ordered(inner, order) => (inner, Some(order)),
            TyKind::Const(inner) => self.split_order(inner),
            _ => (ty, None),
        }
    }

    pub(crate) fn with_const(&mut self, ty: Ty) -> Ty {
        if matches!(self.kind(ty), TyKind::Const(_)) { ty } else { self.intern(TyKind::Const(ty)) }
    }

    pub(crate) fn with_order(&mut self, ty: Ty, modifiers: &[ast::Modifier<'_>]) -> Ty {
        let order = modifiers.iter().find_map(|modifier| match modifier.attr {
            Attr::RowMajor => Some(MatrixOrder::RowMajor),
            Attr::ColumnMajor => Some(MatrixOrder::ColumnMajor),
            _ => None,
        });
        order.map_or(ty, |order| self.intern(TyKind::Ordered(self.split_order(ty).0, order)))
    }

    pub(crate) fn expect_type(&mut self, entity: Entity<'a>, span: Span) -> Ty {
        let ty = self.expect_ordered_type(entity, span);
        self.split_order(ty).0
    }

    fn expect_ordered_type(&mut self, entity: Entity<'a>, span: Span) -> Ty {
        match entity {
            Entity::Type(ty) => ty,
            Entity::Error | Entity::Value(Expr { ty: Ty::ERROR, .. }) => Ty::ERROR,
            Entity::Generic(it)
                if self.cx.rules.is_hlsl()
                    && self.is_core(it.decl)
                    && self.name(it.decl).starts_with("RasterizerOrdered")
                    && !self.name(it.decl).contains("ByteAddress") =>
            {
                self.fail(codes::GENERIC_ARGUMENTS, span, "this needs the type of its elements").ty
            }
            Entity::BuiltinType(BuiltinType::Tuple) => {
                self.fail(codes::GENERIC_ARGUMENTS, span, "`Tuple` needs the types of its elements").ty
            }
            Entity::Generic(_) | Entity::BuiltinType(_) => {
                let applied =
                    self.enclosing_instance(entity).map_or_else(|| self.apply(entity, &[], span), Entity::Type);
                self.expect_ordered_type(applied, span)
            }
            _ => self.fail(codes::EXPECTED_TYPE, span, format!("expected a type, found {}", self.describe(entity))).ty,
        }
    }

    /// Inside a generic or template struct, its bare name is the struct with its current arguments.
    fn enclosing_instance(&mut self, entity: Entity<'a>) -> Option<Ty> {
        let Entity::Generic(generic) = entity else { return None };
        let is_it =
            |scope: &DeclId| self.tables.origins.get(scope).map_or(*scope, |origin| origin.decl) == generic.decl;
        let scope =
            self.ancestors(self.cx.decl).filter(|&scope| matches!(self.decls[scope].kind, Kind::Struct)).find(is_it)?;
        Some(self.self_type(scope))
    }

    pub(crate) fn expect_value(&mut self, entity: Entity<'a>, span: Span) -> Expr<'a> {
        match entity {
            Entity::Value(value) => value,
            Entity::Error | Entity::Type(Ty::ERROR) => error_expr(span),
            Entity::Overloads(overloads) if let Some(value) = self.function_value(overloads, span) => value,
            _ => {
                let error = Diagnostic::error(
                    codes::EXPECTED_VALUE,
                    span,
                    format!("expected a value, found {}", self.describe(entity)),
                );
                self.report(if matches!(entity, Entity::Overloads(_)) {
                    error.help("call it with `(..)`")
                } else {
                    error
                });
                error_expr(span)
            }
        }
    }

    #[cold]
    pub(crate) fn describe(&self, entity: Entity<'a>) -> String {
        match entity {
            Entity::Value(value) => format!("a value of type `{}`", self.type_name(value.ty)),
            Entity::Type(ty) => format!("the type `{}`", self.type_name(ty)),
            Entity::Namespace(decl) => format!("the namespace `{}`", self.name(decl)),
            Entity::Overloads(overloads) => format!("the function `{}`", self.text(overloads.name.name)),
            Entity::Generic(generic) => format!("the generic `{}`", self.name(generic.decl)),
            Entity::BuiltinType(_) => "a generic type".into(),
            Entity::BuiltinFunction(_) | Entity::ArrayCount(_) | Entity::Error => "a function".into(),
        }
    }

    pub(crate) fn generic_arguments(&mut self, args: &'a [ast::Expr<'a>]) -> SmallVec<[Ty; 10]> {
        args.iter().map(|arg| self.generic_argument(arg)).collect()
    }

    /// The order of a buffer's matrices becomes that of the buffer, as it does for an array.
    fn apply_to_syntax(&mut self, base: Entity<'a>, syntax: &'a [ast::Expr<'a>], span: Span) -> Entity<'a> {
        if let Entity::Generic(generic) = base
            && self.is_template(generic.decl)
        {
            let args = self.template_arguments(syntax);
            return self.apply(base, &args, span);
        }
        self.check_enum_arguments(base, syntax);
        let is_buffer = matches!(base, Entity::Generic(it) if self.is_core(it.decl) && self.name(it.decl).ends_with("Buffer") || self.name(it.decl) == "ParameterBlock");
        let is_array = matches!(base, Entity::BuiltinType(BuiltinType::Array));
        let Some((element, rest)) = syntax.split_first().filter(|_| is_buffer || is_array) else {
            let args = self.generic_arguments(syntax);
            return self.apply(base, &args, span);
        };
        let element = self.ordered_type(element);
        let (element, order) = self.split_order(element);
        let is_constant =
            matches!(base, Entity::Generic(it) if matches!(self.name(it.decl), "ConstantBuffer" | "TextureBuffer"));
        if is_constant && self.cx.rules.is_hlsl() && !self.is_dependent(element) && self.numeric(element).is_some() {
            self.error(codes::INVALID_TYPE, syntax[0].span, "in HLSL a constant buffer holds a struct");
        }
        let args = [&[element], &self.generic_arguments(rest)[..]].concat();
        match (self.apply(base, &args, span), order) {
            (Entity::Type(buffer), Some(order)) => Entity::Type(self.intern(TyKind::Ordered(buffer, order))),
            (entity, _) => entity,
        }
    }

    pub(crate) fn generic_argument(&mut self, syntax: &'a ast::Expr<'a>) -> Ty {
        let argument = self.template_argument(syntax);
        self.split_order(argument).0
    }

    /// An argument that is a value keeps no type, so one for an enum parameter is checked where it is written.
    fn check_enum_arguments(&mut self, base: Entity<'a>, syntax: &'a [ast::Expr<'a>]) {
        let generic = match base {
            Entity::Generic(generic) => generic.decl,
            Entity::Overloads(Overloads { candidates: [only], .. }) => only.reference.decl,
            _ => return,
        };
        if self.is_core(generic) || self.is_template(generic) {
            return;
        }
        for (&param, argument) in self.decls[generic].params.iter().zip(syntax) {
            if self.is_value_param(param)
                && !self.is_pack_param(param)
                && let wanted = self.declared_type(param)
                && matches!(self.kind(wanted), TyKind::Enum(_))
                && !self.is_dependent(wanted)
                && let Some(Entity::Value(value)) = self.attempt(|checker| checker.entity(argument))
            {
                self.coerce(value, wanted);
            }
        }
    }

    /// In a pattern, an argument that cannot be worked out yet leaves the others to deduce from.
    pub(crate) fn template_arguments(&mut self, syntax: &'a [ast::Expr<'a>]) -> SmallVec<[Ty; 10]> {
        let is_in_pattern = self.is_in_pattern();
        syntax
            .iter()
            .map(|argument| match self.template_argument(argument) {
                Ty::ERROR if is_in_pattern => self.intern(TyKind::Undeduced),
                argument => argument,
            })
            .collect()
    }

    /// It keeps its `const`.
    pub(crate) fn template_argument(&mut self, syntax: &'a ast::Expr<'a>) -> Ty {
        match self.entity(syntax) {
            Entity::Value(value) => self.term_pack(&value).unwrap_or_else(|| self.expect_term(value)),
            Entity::Generic(generic) if self.is_bare_template(generic) => self.intern(TyKind::Struct(generic)),
            entity => {
                let written = self.expect_ordered_type(entity, syntax.span);
                let (ty, order) = self.split_order(written);
                if order.is_some_and(|order| order != self.options().layout.matrix_order) {
                    let message = "the matrix order of a generic argument is ignored; put the matrix in a struct";
                    self.warning(Code::UNSUPPORTED, syntax.span, message);
                }
                if matches!(self.kind(written), TyKind::Const(_)) { self.with_const(ty) } else { ty }
            }
        }
    }

    /// A template named as the argument of a template template parameter.
    fn is_bare_template(&mut self, generic: DeclRef<'a>) -> bool {
        matches!(self.decls[generic.decl].kind, Kind::Template)
            && self.enclosing_instance(Entity::Generic(generic)).is_none()
    }

    fn apply(&mut self, base: Entity<'a>, args: &[Ty], span: Span) -> Entity<'a> {
        match base {
            Entity::Generic(generic) => self.apply_generic(generic, args, span),
            Entity::BuiltinType(builtin) => Entity::Type(self.apply_builtin_type(builtin, args, span)),
            Entity::Overloads(overloads) => {
                Entity::Overloads(Overloads { explicit: Some(self.slice(args)), ..overloads })
            }
            Entity::BuiltinFunction(BuiltinFunction::Convert(_)) => {
                Entity::BuiltinFunction(BuiltinFunction::Convert(args.first().copied()))
            }
            Entity::Error | Entity::Type(Ty::ERROR) | Entity::Value(Expr { ty: Ty::ERROR, .. }) => Entity::Error,
            _ => {
                self.error(
                    codes::GENERIC_ARGUMENTS,
                    span,
                    format!("{} takes no generic arguments", self.describe(base)),
                );
                Entity::Error
            }
        }
    }
}
