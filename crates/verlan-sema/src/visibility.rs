//! `public`, `internal` and `private`.

use rustc_hash::FxHashSet;
use verlan_base::{Attr, Diagnostic, Span};

use crate::decl::Kind;
use crate::modules::ModuleId;
use crate::ty::{DeclId, Ty, TyKind};
use crate::types::operands;
use crate::{Checker, codes};

impl<'a> Checker<'a> {
    /// Reports a use of what is private to a type or internal to a module.
    pub(crate) fn check_access(&self, decl: DeclId, span: Span) {
        if !self.is_accessible(decl) {
            let level = if self.has(decl, Attr::Private) { "private" } else { "internal to its module" };
            let error = Diagnostic::error(codes::NOT_ACCESSIBLE, span, format!("`{}` is {level}", self.name(decl)));
            self.report(error.note(self.span(decl), "it is declared here").help("mark it `public`"));
        }
    }

    pub(crate) fn is_accessible(&self, decl: DeclId) -> bool {
        let data = &self.decls[decl];
        if data.module == ModuleId::CORE
            || matches!(self.decls[self.cx.decl].kind, Kind::Synthetic)
            || self.cx.module == ModuleId::CORE
        {
            return true;
        }
        if self.has(decl, Attr::Private) {
            let owner = self.nominal_owner(data.parent);
            return self
                .ancestors(self.cx.decl)
                .any(|scope| scope == data.parent || self.is_type_scope(scope) && self.nominal_owner(scope) == owner);
        }
        data.module == self.cx.module || self.is_public(decl)
    }

    /// The type that a type or an extension declares members of, unless that is built in or generic.
    fn nominal_owner(&self, scope: DeclId) -> Option<DeclId> {
        if !matches!(self.decls[scope].kind, Kind::Extension) {
            return Some(scope);
        }
        match self.kind((*self.memos.types.get(&scope)?)?) {
            TyKind::Struct(it) | TyKind::Enum(it) => Some(it.decl),
            _ => None,
        }
    }

    pub(crate) fn is_public(&self, decl: DeclId) -> bool {
        let data = &self.decls[decl];
        let follows_parent =
            matches!(self.decls[data.parent].kind, Kind::Interface | Kind::Enum | Kind::Subscript | Kind::Property)
                || self.block_of(data.parent).is_some();
        let module = &self.modules[data.module];
        let is_default_public = !module.has_access_control
            || module.rules.inherited_visibility
                && self.is_type_scope(data.parent)
                && self.has(data.parent, Attr::Public);
        follows_parent
            || matches!(data.kind, Kind::Namespace)
            || self.has(decl, Attr::Public)
            || is_default_public && !self.has(decl, Attr::Internal)
    }

    /// A declaration cannot be more visible than its type or than the types that it mentions.
    pub(crate) fn check_visibility(&mut self, decl: DeclId) {
        let (data, container) = (self.decls[decl], self.container(decl));
        if self.has(decl, Attr::Private) && !self.is_type_scope(container) && !matches!(data.kind, Kind::Accessor) {
            self.error(codes::NOT_ACCESSIBLE, data.name.span, "only a member of a type can be `private`");
        }
        if self.has(decl, Attr::Private) && matches!(self.decls[container].kind, Kind::Interface) {
            self.error(codes::NOT_ACCESSIBLE, data.name.span, "what an interface requires cannot be `private`");
        }
        if self.has(decl, Attr::Public)
            && matches!(self.decls[container].kind, Kind::Struct)
            && (self.has(container, Attr::Internal)
                || self.has(container, Attr::Private)
                || self.modules[data.module].has_access_control && !self.is_public(container))
        {
            self.error(codes::NOT_ACCESSIBLE, data.name.span, "a member cannot be more visible than its type");
        }
        if !self.has(decl, Attr::Public)
            || self
                .ancestors(container)
                .any(|scope| matches!(self.decls[scope].kind, Kind::Struct) && !self.is_public(scope))
        {
            return;
        }
        let mut pending = match data.kind {
            Kind::Variable => vec![self.variable(decl).ty],
            Kind::Alias => vec![self.declared_type(decl)],
            Kind::Function | Kind::Constructor => {
                let signature = self.signature(decl);
                signature.explicit_params().iter().map(|param| param.ty).chain([signature.result]).collect()
            }
            _ => return,
        };
        let mut seen: FxHashSet<Ty> = FxHashSet::default();
        while let Some(ty) = pending.pop() {
            if let TyKind::Struct(it) | TyKind::Interface(it) | TyKind::Enum(it) = self.kind(ty)
                && !self.is_public(it.decl)
            {
                let message = format!(
                    "`{}` is public, but its type mentions `{}`, which is not",
                    self.name(decl),
                    self.name(it.decl)
                );
                return self.report(
                    Diagnostic::error(codes::NOT_ACCESSIBLE, data.name.span, message)
                        .note(self.span(it.decl), "it is declared here"),
                );
            }
            pending.extend(operands(self.kind(ty)).into_iter().filter(|&part| seen.insert(part)));
        }
    }
}
