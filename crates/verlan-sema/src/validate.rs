//! Rules about where a declaration may stand and what it may say, which checking its types does not need.

use verlan_base::{Attr, Span};
use verlan_syntax::ast::{self, DeclKind};

use crate::decl::Kind;
use crate::operators::is_operator_name;
use crate::ty::{DeclId, Ty, TyKind};
use crate::types::operands;
use crate::{Checker, codes};

impl<'a> Checker<'a> {
    pub(crate) fn validate(&mut self, decl: DeclId) {
        if self.is_core(decl) {
            return;
        }
        self.check_modifiers_of(decl);
        self.check_redefinition(decl);
        self.check_nesting(decl);
        self.check_visibility(decl);
        self.check_requirements(decl);
        self.check_dyn(decl);
        let fault = match self.decls[decl].kind {
            Kind::Variable => self.variable_fault(decl),
            Kind::Function | Kind::Constructor | Kind::Accessor => self.function_fault(decl),
            Kind::Struct | Kind::Enum | Kind::Interface | Kind::Extension => self.type_fault(decl),
            Kind::Alias => self.link_fault(decl),
            _ => None,
        };
        if let Some((span, message)) = fault.or_else(|| self.generics_fault(decl)).or_else(|| self.version_fault(decl))
        {
            self.error(codes::INVALID_DECLARATION, span, message);
        }
    }

    fn check_modifiers_of(&mut self, decl: DeclId) {
        let modifiers = self.decls[decl].syntax.modifiers;
        if let Some(site) = self.site_of(decl).filter(|_| !modifiers.is_empty()) {
            self.within(decl, |checker| checker.check_modifiers(modifiers, site));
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
                (matches!(outer, Kind::Namespace), "an interface or extension cannot be inside a type or a function")
            }
            Kind::Function => {
                (self.function_syntax(container).is_none(), "a function cannot be defined inside another")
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
            self.check_modifiers_of(param);
            if let Some(message) = self.parameter_fault(param) {
                return Some((self.span(param), message));
            }
        }
        let container = self.container(decl);
        let is_requirement = matches!(self.decls[container].kind, Kind::Interface);
        let kind = self.decls[decl].kind;
        let message = match kind {
            Kind::Accessor if self.param_syntax(decl).len() > usize::from(self.name(decl) == "set") => {
                "only a setter has a parameter, and only one"
            }
            Kind::Accessor if self.signature(self.decls[decl].parent).result == Ty::VOID => {
                "a property or subscript cannot be `void`"
            }
            Kind::Function
                if self.has(decl, Attr::NoDiscard)
                    && self.signature(decl).result == Ty::VOID
                    && !self.is_hlsl_decl(decl) =>
            {
                "this function has no result to discard"
            }
            Kind::Function
                if self.has(decl, Attr::Shader)
                    && !self.has_default(decl)
                    && self.implementation(self.identity_ref(decl)).decl == decl =>
            {
                "an entry point needs a body"
            }
            Kind::Accessor if self.setter_disagrees(decl) => {
                "a setter's parameter must have the type of its property or subscript"
            }
            Kind::Function
                if self.is_hlsl_decl(decl)
                    && let Some(message) = self.hlsl_function_fault(decl) =>
            {
                message
            }
            Kind::Function
                if matches!(self.decls[container].kind, Kind::Extension)
                    && !self.has_default(decl)
                    && self.decls[decl].syntax.modifiers.iter().all(|it| {
                        matches!(it.attr, Attr::Public | Attr::Internal | Attr::Private | Attr::Static | Attr::Mutating)
                    }) =>
            {
                "a method of an extension needs a body"
            }
            Kind::Constructor if is_requirement && self.has_default(decl) => {
                "a constructor of an interface cannot have a body"
            }
            Kind::Function if self.has(decl, Attr::Mutating) && self.has(decl, Attr::Static) => {
                "a static method has no `this` to mutate"
            }
            Kind::Function
                if !self.is_hlsl_decl(decl) && matches!(self.decls[container].kind, Kind::Struct | Kind::Extension) =>
            {
                self.override_fault(decl)?
            }
            _ => return None,
        };
        Some((span, message))
    }

    fn setter_disagrees(&mut self, accessor: DeclId) -> bool {
        let [ast::Decl { kind: DeclKind::Variable(ast::Variable { ty: Some(ty), .. }), .. }] =
            self.param_syntax(accessor)
        else {
            return false;
        };
        let (written, stored) = (
            self.within(accessor, |checker| checker.resolve_type(ty)),
            self.signature(self.decls[accessor].parent).result,
        );
        !self.is_same_type(written, stored)
    }

    fn hlsl_function_fault(&mut self, decl: DeclId) -> Option<&'static str> {
        let signature = self.signature(decl);
        let symbol = self.name(decl).strip_prefix("operator").unwrap_or_default();
        Some(match symbol {
            "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" | ">>=" | "++" | "--" | "->" => {
                "HLSL has no references, so this operator cannot be overloaded"
            }
            _ if self.function_syntax(decl)?.is_const && !signature.has_this => {
                "only a method with a `this` can be `const`"
            }
            _ if signature.result == Ty::STRING => "in HLSL only a global can be a string",
            _ => return None,
        })
    }

    /// What an earlier version of HLSL lacks.
    fn version_fault(&self, decl: DeclId) -> Option<(Span, &'static str)> {
        let version = Some(self.options().source.hlsl_version).filter(|_| self.is_hlsl_decl(decl))?;
        let is_operator = is_operator_name(self.name(decl));
        let message = match self.decls[decl].syntax.kind {
            DeclKind::Enum { .. } if version < 2017 => "enums need HLSL 2017 or later (`-HV 2017`)",
            DeclKind::Variable(ast::Variable { bit_width: Some(_), .. }) if version < 2021 => {
                "bit-fields need HLSL 2021 or later (`-HV 2021`)"
            }
            DeclKind::Function(_) if is_operator && version < 2021 => {
                "overloaded operators need HLSL 2021 or later (`-HV 2021`)"
            }
            _ => return None,
        };
        Some((self.span(decl), message))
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
            DeclKind::Struct { .. }
                if struct_bases > 0 && !rules.is_hlsl() && matches!(self.kind(bases[0]), TyKind::Interface(_)) =>
            {
                "a base struct comes before the interfaces"
            }
            DeclKind::Struct { .. } if struct_bases > 0 && !rules.struct_inheritance => {
                "from Slang 2026 on, a struct cannot inherit from a struct; hold it in a field"
            }
            DeclKind::Enum { .. }
                if bases.iter().any(|&base| self.as_scalar(base).is_some_and(|scalar| scalar.is_float())) =>
            {
                "an enum is stored in an integer type"
            }
            DeclKind::Enum { .. } if bases.iter().skip(1).any(|&base| self.as_scalar(base).is_some()) => {
                "the type that stores an enum comes before its interfaces"
            }
            DeclKind::Extension { target, .. } if !self.is_extensible(decl) => {
                return Some((
                    target.span,
                    "this cannot be extended; to add to all types of an interface, write `extension<T : I> T`",
                ));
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
                    .filter(|param| !self.tables.order_params.contains(param))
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

    /// `struct A : I = B;` promises that `B` conforms.
    fn link_fault(&mut self, alias: DeclId) -> Option<(Span, &'static str)> {
        let bounds = self.bases(alias);
        let ty = bounds.first().map(|_| self.declared_type(alias))?;
        let conforms = self.within(alias, |checker| bounds.iter().all(|&bound| checker.is_subtype(ty, bound)));
        (!conforms).then(|| (self.span(alias), "the type after `=` does not conform to these interfaces"))
    }

    fn is_extensible(&mut self, extension: DeclId) -> bool {
        let target = self.declared_type(extension);
        match self.kind(target) {
            TyKind::Interface(_) => self.bases(extension).is_empty(),
            TyKind::Param(_) => !self.constraints(extension).is_empty(),
            _ => true,
        }
    }

    pub(crate) fn mentions(&self, ty: Ty, param: DeclId) -> bool {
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
        let params = self.decls[decl].params;
        for (index, &param) in params.iter().enumerate() {
            if params[..index].iter().any(|&earlier| self.name(earlier) == self.name(param)) {
                return Some((self.span(param), "another generic parameter has this name"));
            }
            let default = self.default_argument(param, self.decls[decl].identity).unwrap_or(Ty::VOID);
            if params[index..].iter().any(|&later| self.mentions(default, later)) {
                return Some((self.span(param), "a default can name only the parameters before it"));
            }
            if self.is_value_param(param)
                && let ty = self.declared_type(param)
                && !self.is_discrete(ty)
            {
                return Some((self.span(param), "a generic value parameter must be an integer, a `bool` or an enum"));
            }
        }
        let constraints = self.constraints(decl).iter().zip(generics.constraints);
        let mut concrete = constraints.filter(|(it, _)| {
            it.kind == ast::ConstraintKind::Conforms
                && it.subject != Ty::ERROR
                && (!self.is_dependent(it.subject) || self.is_term(it.subject))
        });
        concrete.next().map(|(_, syntax)| (syntax.subject.span, "a constraint must be about a generic parameter"))
    }
}
