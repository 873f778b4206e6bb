//! Which declarations of one name can stand together.

use verlan_base::{Attr, Diagnostic};
use verlan_syntax::Name;
use verlan_syntax::ast::DeclKind;

use crate::decl::{Kind, is_specialization};
use crate::entity::Entity;
use crate::ty::DeclId;
use crate::{Checker, codes};

impl Checker<'_> {
    pub(crate) fn check_redefinition(&mut self, decl: DeclId) {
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
            self.report_redefinition(decl, other);
        }
    }

    fn conflicts(&mut self, decl: DeclId, other: DeclId) -> bool {
        let can_be_linked = self.is_function(decl) == self.is_function(other);
        let is_definition = |checker: &Self, decl: DeclId| match checker.decls[decl].syntax.kind {
            DeclKind::Struct { .. } | DeclKind::Enum { .. } => !checker.is_forward(decl),
            _ => {
                checker.function_syntax(decl).is_none_or(|function| function.body.is_some())
                    && !(can_be_linked && checker.has(decl, Attr::Extern))
            }
        };
        let is_plain_function = |it: DeclId| {
            matches!(self.decls[it].kind, Kind::Function)
                && self.decls[it].syntax.generics.is_none()
                && self.name(it) != "operator"
        };
        if is_plain_function(decl)
            && is_plain_function(other)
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
                    checker.is_template(it)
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
                    && self.has_same_generics(decl, other)
                    && (self.decls[decl].params.is_empty()
                        || self.signature(decl).result == {
                            let (result, own) = (self.signature(other).result, self.decls[decl].identity);
                            self.substitute(result, own)
                        })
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

    /// Whether two functions have the same generic parameters and constraints, but for their names.
    fn has_same_generics(&mut self, decl: DeclId, other: DeclId) -> bool {
        let (identity, theirs) = (self.decls[decl].identity, self.decls[other].params);
        let sort = |&param: &DeclId| (self.is_value_param(param), self.is_pack_param(param));
        if !self.decls[decl].params.iter().map(sort).eq(theirs.iter().map(sort))
            || theirs.iter().any(|&param| self.is_value_param(param))
        {
            return false;
        }
        let (own, theirs) = (self.constraints(decl), self.constraints(other));
        own.len() == theirs.len()
            && own.iter().zip(theirs).all(|(a, b)| {
                a.kind == b.kind
                    && a.subject == self.substitute(b.subject, identity)
                    && a.bound == self.substitute(b.bound, identity)
            })
    }

    /// Only a class template's own declaration is checked before it has an instance.
    pub(crate) fn check_template_redefinition(&mut self, template: DeclId) {
        let data = self.decls[template];
        if !matches!(data.syntax.kind, DeclKind::Struct { members: Some(_), .. }) || data.syntax.qualifier.is_some() {
            return;
        }
        if !is_specialization(data.syntax) {
            let earlier = std::iter::successors(data.previous, |&other| self.decls[other].previous);
            if let Some(other) =
                earlier.into_iter().find(|&other| self.decls[other].module == data.module && !self.is_forward(other))
            {
                self.report_redefinition(template, other);
            }
        } else if self.declared(data.parent, data.name.name).is_empty() {
            self.error(
                codes::UNDEFINED_NAME,
                data.name.span,
                format!("there is no template `{}` to specialise", self.name(template)),
            );
        }
    }

    #[cold]
    fn report_redefinition(&self, decl: DeclId, other: DeclId) {
        let error =
            Diagnostic::error(codes::REDEFINITION, self.span(decl), format!("`{}` is defined twice", self.name(decl)));
        self.report(error.note(self.span(other), "the first is here"));
    }
}
