//! Rules about where a declaration may stand and what it may say, which checking its types does not need.

use verlan_base::{Attr, Diagnostic, Span};
use verlan_syntax::Name;
use verlan_syntax::ast::{self, DeclKind};

use crate::decl::Kind;
use crate::entity::Entity;
use crate::tree::{Expr, ExprKind, Storage};
use crate::ty::{DeclId, Ty, TyKind};
use crate::types::operands;
use crate::{Checker, codes};

/// At most one of each group may be written.
const EXCLUSIVE: [&[Attr]; 5] = [
    &[Attr::Public, Attr::Internal, Attr::Private],
    &[Attr::RowMajor, Attr::ColumnMajor],
    &[Attr::Mutating, Attr::NonMutating],
    &[Attr::Unorm, Attr::Snorm],
    &[Attr::NumThreads],
];

impl<'a> Checker<'a> {
    pub(crate) fn validate(&mut self, decl: DeclId) {
        if self.is_core(decl) {
            return;
        }
        self.check_modifiers(self.decls[decl].syntax.modifiers);
        self.check_redefinition(decl);
        self.check_nesting(decl);
        self.check_visibility(decl);
        self.check_requirements(decl);
        let fault = match self.decls[decl].kind {
            Kind::Variable => self.variable_fault(decl),
            Kind::Function | Kind::Constructor | Kind::Accessor => self.function_fault(decl),
            Kind::Struct | Kind::Enum | Kind::Interface | Kind::Extension => self.type_fault(decl),
            _ => None,
        };
        if let Some((span, message)) = fault.or_else(|| self.generics_fault(decl)) {
            self.error(codes::INVALID_DECLARATION, span, message);
        }
    }

    pub(crate) fn check_modifiers(&self, modifiers: &[ast::Modifier<'a>]) {
        for (index, later) in modifiers.iter().enumerate().skip(1) {
            let group = EXCLUSIVE.iter().find(|group| group.contains(&later.attr));
            let clashes = |earlier: &&ast::Modifier<'a>| {
                group.is_some_and(|group| {
                    group.contains(&earlier.attr) && (earlier.attr != later.attr || !later.args.is_empty())
                })
            };
            if let Some(earlier) = modifiers[..index].iter().find(clashes) {
                let message =
                    format!("`{}` conflicts with the `{}` before it", self.text(later.name), self.text(earlier.name));
                self.error(codes::INVALID_ATTRIBUTE, later.span, message);
            }
        }
    }

    pub(crate) fn is_hlsl_decl(&self, decl: DeclId) -> bool {
        self.modules[self.decls[decl].module].rules.is_hlsl()
    }

    fn check_nesting(&self, decl: DeclId) {
        let (container, kind) = (self.container(decl), self.decls[decl].kind);
        let outer = self.decls[container].kind;
        let (is_allowed, what) = match kind {
            Kind::Constructor | Kind::Subscript => {
                (self.is_type_scope(container), "a constructor or subscript belongs in a type")
            }
            Kind::AssociatedType => (matches!(outer, Kind::Interface), "an associated type belongs in an interface"),
            Kind::Interface | Kind::Extension => {
                (!self.is_type_scope(container), "an interface or extension cannot be inside a type")
            }
            Kind::Struct | Kind::Enum => {
                (!matches!(outer, Kind::Interface), "an interface cannot define a type; use `associatedtype`")
            }
            _ => return,
        };
        if !is_allowed {
            self.error(codes::INVALID_DECLARATION, self.span(decl).or(self.decls[decl].syntax.span), what);
        }
    }

    fn variable_fault(&mut self, decl: DeclId) -> Option<(Span, &'static str)> {
        let (variable, is_hlsl) = (self.variable(decl), self.is_hlsl_decl(decl));
        let value = self.initial_value(decl).filter(|_| self.has_default(decl));
        let owner = self.container(decl);
        let (parent, modifiers) = (self.decls[owner].kind, self.decls[decl].syntax.modifiers);
        let has = |attr: Attr| modifiers.iter().any(|modifier| modifier.attr == attr);
        let is_field = self.is_field(decl);
        let is_last = !matches!(self.kind(variable.ty), TyKind::Array(_, None))
            || !self.decls[owner].children.iter().any(|&later| later > decl && self.is_field(later));
        let message = match variable.storage {
            _ if variable.ty == Ty::ERROR => return None,
            _ if is_field && !matches!(parent, Kind::Struct) => "only a struct can have fields",
            _ if is_field && !is_last && self.is_plain_data(variable.ty) => {
                "only the last field can be an array with no length"
            }
            _ if is_field && is_hlsl && value.is_some() && self.block_of(owner).is_none() => {
                "a field cannot have an initialiser in HLSL"
            }
            _ if is_field => return None,
            Storage::Specialization
                if self.as_scalar(variable.ty).is_none() && !matches!(self.kind(variable.ty), TyKind::Enum(_)) =>
            {
                "a specialisation constant must be a scalar"
            }
            Storage::GroupShared if self.function_syntax(owner).is_some() && !has(Attr::Static) => {
                "a `groupshared` variable cannot be local"
            }
            _ if is_hlsl => return None,
            Storage::Constant if value.is_none() && !matches!(parent, Kind::Interface) && !has(Attr::Extern) => {
                "a constant needs a value"
            }
            Storage::Parameter
                if value.is_some() && [Attr::Const, Attr::Constexpr, Attr::Uniform].into_iter().any(has) =>
            {
                "the host gives a shader parameter its value; for a constant, write `static const`"
            }
            Storage::Parameter | Storage::Static
                if (has(Attr::Extern) || has(Attr::Export))
                    && self.as_scalar(variable.ty).is_some()
                    && has(Attr::Static) != has(Attr::Const) =>
            {
                "an `extern` or `export` variable must be `static const`"
            }
            Storage::Constant
                if matches!(parent, Kind::Namespace)
                    && self.numeric(variable.ty).is_some()
                    && value.is_some_and(|value| self.reads_varying_global(value)) =>
            {
                "a global `static const` cannot depend on what is only known when running; drop the `const`"
            }
            Storage::Constant if value.is_some_and(|value| reads(value, &mut |it| it == decl)) => {
                "this constant depends on itself"
            }
            _ => return None,
        };
        Some((self.span(decl), message))
    }

    fn reads_varying_global(&mut self, value: &Expr<'a>) -> bool {
        reads(value, &mut |decl| !matches!(self.variable(decl).storage, Storage::Constant | Storage::Specialization))
    }

    fn function_fault(&mut self, decl: DeclId) -> Option<(Span, &'static str)> {
        let (span, params) = (self.span(decl), self.signature(decl).explicit_params());
        let optional_from = params.iter().position(|param| param.has_default).unwrap_or(params.len());
        if let Some(late) = params[optional_from..]
            .iter()
            .filter(|param| !param.has_default)
            .find_map(|param| param.decl)
            .filter(|_| self.decls[decl].previous.is_none())
        {
            return Some((self.span(late), "a parameter after one with a default needs a default too"));
        }
        for param in params.iter().filter_map(|param| param.decl) {
            self.check_modifiers(self.decls[param].syntax.modifiers);
        }
        let container = self.container(decl);
        let is_requirement = matches!(self.decls[container].kind, Kind::Interface);
        let message = match self.decls[decl].kind {
            Kind::Accessor if self.param_syntax(decl).len() > usize::from(self.name(decl) == "set") => {
                "only a setter has a parameter, and only one"
            }
            Kind::Constructor if is_requirement && self.has_default(decl) => {
                "a constructor of an interface cannot have a body"
            }
            Kind::Function if self.has(decl, Attr::Mutating) && self.has(decl, Attr::Static) => {
                "a static method has no `this` to mutate"
            }
            Kind::Function if !self.is_hlsl_decl(decl) && matches!(self.decls[container].kind, Kind::Struct) => {
                self.override_fault(decl)?
            }
            _ => return None,
        };
        Some((span, message))
    }

    fn override_fault(&mut self, method: DeclId) -> Option<&'static str> {
        let (container, is_marked) = (self.container(method), self.has(method, Attr::Override));
        if self.base_syntax(container).is_empty() && !is_marked {
            return None;
        }
        let (ty, own) = (self.self_type(container), self.signature(method).explicit_params());
        let mut replaces = None;
        for &supertype in self.supertypes(ty) {
            let TyKind::Interface(it) = self.kind(supertype) else { continue };
            for requirement in self.declared(it.decl, self.decls[method].name.name) {
                let theirs = self
                    .substituted_signature(crate::ty::DeclRef { decl: requirement, args: self.append(it.args, ty) })
                    .explicit_params();
                if own.len() == theirs.len() {
                    let is_exact = own.iter().zip(theirs).all(|(a, b)| a.ty == b.ty);
                    replaces =
                        replaces.max(Some(is_exact && self.has_default(requirement) && !self.is_core(requirement)));
                }
            }
        }
        match (replaces, is_marked) {
            (Some(true), false) => Some("this replaces a default of an interface, so it must be marked `override`"),
            (None, true) => Some("this is marked `override`, but no interface of its type has such a method"),
            _ => None,
        }
    }

    fn type_fault(&mut self, decl: DeclId) -> Option<(Span, &'static str)> {
        let data = self.decls[decl];
        let span = self.span(decl).or(data.syntax.span);
        let (bases, rules) = (self.bases(decl), self.modules[data.module].rules);
        let struct_bases = bases.iter().filter(|&&base| matches!(self.kind(base), TyKind::Struct(_))).count();
        let message = match data.syntax.kind {
            DeclKind::Struct { .. } if struct_bases > 1 => "a struct can inherit from one struct at most",
            DeclKind::Struct { .. } if struct_bases > 0 && !rules.struct_inheritance => {
                "from Slang 2026 on, a struct cannot inherit from a struct; hold it in a field"
            }
            DeclKind::Enum { .. }
                if bases.iter().any(|&base| self.as_scalar(base).is_some_and(|scalar| scalar.is_float())) =>
            {
                "an enum is stored in an integer type"
            }
            DeclKind::Enum { scoped: true, .. } if self.has(decl, Attr::UnscopedEnum) => {
                return Some((self.modifier(decl, Attr::UnscopedEnum)?.span, "an `enum class` cannot be unscoped"));
            }
            DeclKind::Extension { target, .. } => {
                let mut mentioned = vec![self.declared_type(decl)];
                mentioned.extend(self.constraints(decl).iter().map(|constraint| constraint.bound));
                let unused = data
                    .params
                    .iter()
                    .find(|&&param| !mentioned.iter().any(|&ty| ty == Ty::ERROR || self.mentions(ty, param)));
                return unused.map(|&param| {
                    (
                        if mentioned.len() > 1 { self.span(param) } else { target.span },
                        "the extended type does not say what each generic parameter is",
                    )
                });
            }
            _ => return None,
        };
        Some((span, message))
    }

    fn mentions(&self, ty: Ty, param: DeclId) -> bool {
        self.kind(ty) == TyKind::Param(param)
            || self.is_dependent(ty) && operands(self.kind(ty)).into_iter().any(|part| self.mentions(part, param))
    }

    fn generics_fault(&mut self, decl: DeclId) -> Option<(Span, &'static str)> {
        let generics = self.decls[decl].syntax.generics.filter(|generics| !generics.is_template)?;
        if let Some(param) =
            generics.params.iter().find(|param| matches!(param.kind, ast::GenericParamKind::Value(None)))
        {
            return Some((param.name.span, "a generic value parameter needs a type, as in `let N : int`"));
        }
        let constraints = self.constraints(decl).iter().zip(generics.constraints);
        let mut concrete = constraints.filter(|(it, _)| {
            it.kind == ast::ConstraintKind::Conforms && it.subject != Ty::ERROR && !self.is_dependent(it.subject)
        });
        concrete.next().map(|(_, syntax)| (syntax.subject.span, "a constraint must be about a generic parameter"))
    }

    fn check_redefinition(&mut self, decl: DeclId) {
        let data = self.decls[decl];
        if self.is_core(decl) || data.name.name == Name::EMPTY || self.function_syntax(data.parent).is_some() {
            return;
        }
        let earlier: Vec<DeclId> = std::iter::successors(data.previous, |&other| self.decls[other].previous)
            .map(|other| self.exposed(other))
            .collect();
        if let Some(other) =
            earlier.into_iter().find(|&other| self.decls[other].module == data.module && self.conflicts(decl, other))
        {
            let error = Diagnostic::error(
                codes::REDEFINITION,
                data.name.span,
                format!("`{}` is defined twice", self.name(decl)),
            );
            self.report(error.note(self.span(other), "the first is here"));
        }
    }

    fn conflicts(&mut self, decl: DeclId, other: DeclId) -> bool {
        let is_definition = |checker: &Self, decl: DeclId| match checker.decls[decl].syntax.kind {
            DeclKind::Struct { members, alias, .. } => members.is_some() || alias.is_some(),
            _ => {
                checker.function_syntax(decl).is_none_or(|function| function.body.is_some())
                    && !checker.has(decl, Attr::Extern)
            }
        };
        let is_plain_function = |it: DeclId| {
            matches!(self.decls[it].kind, Kind::Function)
                && self.decls[it].syntax.generics.is_none()
                && self.name(it) != "operator"
        };
        if is_plain_function(decl)
            && is_plain_function(other)
            && self.is_hlsl_decl(decl)
            && self.has_same_params(decl, other)
            && !self.is_type_scope(self.container(decl))
            && self.signature(decl).result != self.signature(other).result
        {
            return true;
        }
        if !is_definition(self, decl) || !is_definition(self, other) || matches!(self.decls[other].kind, Kind::Template)
        {
            return false;
        }
        match (self.is_function(decl), self.is_function(other)) {
            (true, true) => {
                let is_distinguished = |checker: &Self, it: DeclId| {
                    checker.decls[it].syntax.generics.is_some()
                        || checker.name(it) == "operator"
                        || [Attr::Prefix, Attr::SpecializedForTarget, Attr::OverloadRank, Attr::Require]
                            .iter()
                            .any(|&attr| checker.has(it, attr))
                };
                let is_const = |it: DeclId| self.function_syntax(it).is_some_and(|function| function.is_const);
                !is_distinguished(self, decl)
                    && !is_distinguished(self, other)
                    && is_const(decl) == is_const(other)
                    && self.has_same_params(decl, other)
            }
            _ if matches!(self.decls[decl].kind, Kind::Alias) => {
                let [a, b] = [decl, other].map(|it| self.entity_of_decl(self.identity_ref(it), None, self.span(it)));
                !matches!((a, b), (Entity::Type(a), Entity::Type(b)) if a == b)
            }
            // As in C, a variable or a function may take the name of a struct.
            _ => {
                !(self.is_hlsl_decl(decl)
                    && matches!(self.decls[other].kind, Kind::Struct) != matches!(self.decls[decl].kind, Kind::Struct))
            }
        }
    }
}

/// Whether a simple expression reads a variable that passes the test. It does not look into calls.
fn reads(value: &Expr<'_>, test: &mut dyn FnMut(DeclId) -> bool) -> bool {
    match value.kind {
        ExprKind::Variable(variable) => test(variable.decl),
        ExprKind::Convert(inner)
        | ExprKind::Unary(_, inner)
        | ExprKind::Field(inner, _)
        | ExprKind::Swizzle(inner, _)
        | ExprKind::Content(inner) => reads(inner, test),
        ExprKind::Binary(_, left, right) => reads(left, test) || reads(right, test),
        _ => false,
    }
}
