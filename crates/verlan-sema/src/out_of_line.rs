//! Definitions that stand outside their struct or namespace, as `int S::f() {..}` does.

use verlan_syntax::ast::{self, DeclKind};

use crate::decl::{Kind, is_specialization};
use crate::entity::Entity;
use crate::tree::Body;
use crate::ty::{DeclId, Ty, TyKind};
use crate::{Checker, codes};

impl<'a> Checker<'a> {
    /// Moves each `A::f` into the scope that it names.
    pub(crate) fn attach_out_of_line(&mut self) {
        let mut definitions: Vec<DeclId> = self.tables.out_of_line.values().flatten().copied().collect();
        definitions.sort_unstable();
        for decl in definitions {
            let data = self.decls[decl];
            let is_specialization = is_specialization(data.syntax);
            let Some(qualifier) =
                data.syntax.qualifier.filter(|_| is_specialization || !matches!(data.kind, Kind::Template))
            else {
                continue;
            };
            let scope = match self.within(decl, |checker| checker.scope_entity(qualifier)) {
                Entity::Namespace(namespace) => namespace,
                Entity::Type(ty) if let TyKind::Struct(it) = self.kind(ty) => it.decl,
                Entity::Error => continue,
                _ => {
                    self.error(codes::INVALID_DECLARATION, qualifier.span, "this is not a struct or a namespace");
                    continue;
                }
            };
            self.decls[decl].parent = scope;
            match (data.kind, self.declared(scope, data.name.name).first()) {
                (Kind::Variable, Some(&declared)) => {
                    let syntax = ast::Decl { modifiers: self.decls[declared].syntax.modifiers, ..*data.syntax };
                    self.decls[declared].syntax = self.alloc(syntax);
                    self.decls[decl].kind = Kind::Synthetic;
                }
                _ if is_specialization
                    && self.tables.origins.contains_key(&scope)
                    && !self.declared(scope, data.name.name).into_iter().any(|it| self.is_template(it)) =>
                {
                    self.replace_member(scope, decl)
                }
                (_, Some(_)) if is_specialization => {
                    self.tables.specializations.entry((scope, data.name.name)).or_default().push(decl)
                }
                (Kind::Struct, Some(_)) => self.enter(scope, decl),
                (_, Some(_)) => {}
                (_, None) => self.error(
                    codes::NO_MEMBER,
                    data.name.span,
                    format!("`{}` does not declare `{}`", self.name(scope), self.name(decl)),
                ),
            }
        }
    }

    /// `template<> int S<float>::f() {..}` takes the place of that member of that one instance.
    fn replace_member(&mut self, instance: DeclId, specialization: DeclId) {
        let data = self.decls[specialization];
        let own = self.declare_unnamed(data.syntax, instance, data.module, false);
        self.decls[own].position = data.position;
        let mut members = self.declared(instance, data.name.name).into_iter();
        match members.find(|&member| self.is_same_member(member, own)) {
            Some(member) => _ = self.tables.replacements.insert(member, own),
            None => self.error(codes::NO_MEMBER, data.name.span, "the template has no such member to specialise"),
        }
    }

    fn is_same_member(&mut self, member: DeclId, other: DeclId) -> bool {
        match (self.is_function(member), self.is_function(other)) {
            (true, true) => {
                self.has_same_params(member, other) && self.signature(member).result == self.signature(other).result
            }
            (is_function, other_is_function) => is_function == other_is_function,
        }
    }

    /// What gives a static member of a template's instance its value, if the template itself does not.
    pub(crate) fn member_definition(&mut self, member: DeclId) -> Option<DeclId> {
        self.tables.origins.get(&self.container(member))?;
        self.tables.replacements.get(&member).copied().or_else(|| self.template_definition(member))
    }

    /// The value that a static member's definition gives it.
    pub(crate) fn defined_value(&mut self, member: DeclId, definition: DeclId) -> Option<Body<'a>> {
        let value = self.initializer(definition)?;
        self.check_defined_type(member, definition).then_some(value)
    }

    /// Either may leave out the length of an array.
    fn check_defined_type(&mut self, member: DeclId, definition: DeclId) -> bool {
        let [declared, defined] = [member, definition].map(|decl| {
            let ty = self.declared_type(decl);
            self.split_order(ty).0
        });
        let agrees = match (self.kind(declared), self.kind(defined)) {
            (TyKind::Array(element, None), TyKind::Array(other, _))
            | (TyKind::Array(element, _), TyKind::Array(other, None)) => element == other,
            _ => declared == defined || declared == Ty::ERROR || defined == Ty::ERROR,
        };
        if !agrees {
            let (name, declared, defined) = (self.name(member), self.type_name(declared), self.type_name(defined));
            let message = format!("`{name}` is declared as `{declared}`, but defined as `{defined}`");
            self.error(codes::TYPE_MISMATCH, self.span(definition), message);
        }
        agrees
    }

    /// The definition of a function template's prototype, or of a member defined outside its class template.
    pub(crate) fn template_definition(&mut self, prototype: DeclId) -> Option<DeclId> {
        let (name, span) = (self.decls[prototype].name.name, self.span(prototype));
        let own = self.tables.origins.get(&prototype).copied();
        let class = self.container(prototype);
        let class_origin = self.tables.origins.get(&class).copied();
        let mut candidates: Vec<DeclId> = self.tables.out_of_line.get(&name).cloned().unwrap_or_default();
        candidates.extend(own.map(|own| self.declared(self.decls[own.decl].parent, name)).into_iter().flatten());
        candidates
            .retain(|&it| self.is_template(it) && self.has_default(it) && !is_specialization(self.decls[it].syntax));
        candidates.into_iter().find_map(|candidate| {
            let syntax = self.decls[candidate].syntax;
            let generics = syntax.generics?;
            let headers = [generics.outer, Some(generics)].into_iter().flatten();
            let origins = [class_origin.filter(|_| syntax.qualifier.is_some()), own].into_iter().flatten();
            if headers.clone().count() != origins.clone().count() {
                return None;
            }
            let mut scope = class;
            for (header, origin) in headers.zip(origins) {
                scope = self.bind_params(header.params.iter().collect(), origin.args, candidate, scope, span);
            }
            let instance = self.declare_unnamed(syntax, scope, self.decls[candidate].module, false);
            let is_variable = matches!(syntax.kind, DeclKind::Variable(_));
            let signature = self.attempt(|checker| {
                checker.within(instance, |checker| {
                    let owner = syntax.qualifier.map(|qualifier| checker.entity(qualifier));
                    let is_other_class = matches!(owner, Some(Entity::Type(ty)) if ty != checker.self_type(class));
                    (!is_other_class).then(|| (!is_variable).then(|| checker.resolve_signature(instance)))
                })
            })??;
            let Some(signature) = signature else { return Some(instance) };
            self.memos.signatures.insert(instance, Some(signature));
            self.has_same_params(prototype, instance).then_some(instance)
        })
    }
}
