//! Finds what a name means, and turns the declarations found into an entity.

use smallvec::SmallVec;
use verlan_base::{Attr, Diagnostic, Span};
use verlan_syntax::Name;
use verlan_syntax::ast::{DeclKind, ExprKind as Syntax, Ident, NameKind};

use crate::context::Binding;
use crate::decl::{Kind, ROOT};
use crate::entity::{Entity, Overloads};
use crate::members::Member;
use crate::tree::{Expr, ExprKind};
use crate::ty::{DeclId, DeclRef, Ty, TyKind};
use crate::{Checker, codes};

pub(crate) type Found<'a> = SmallVec<[Member<'a>; 4]>;

impl<'a> Checker<'a> {
    pub(crate) fn resolve_name(&mut self, name: Ident) -> Entity<'a> {
        self.find_name(name).unwrap_or_else(|| {
            if self.cx.has_syntax_error && !self.speculating {
                return Entity::Error;
            }
            let text = self.text(name.name);
            let error = Diagnostic::error(codes::UNDEFINED_NAME, name.span, format!("`{text}` is not declared"));
            self.report(
                crate::unavailable::explain(text, name.span).unwrap_or_else(|| self.with_name_suggestion(error, text)),
            );
            Entity::Error
        })
    }

    pub(crate) fn find_name(&mut self, name: Ident) -> Option<Entity<'a>> {
        match self.cx.binding(name.name) {
            Some(Binding::Local(local)) => {
                self.cx.locals[local].is_named = true;
                return Some(Entity::Value(self.local_expr(local, name.span)));
            }
            Some(Binding::Decl(decl)) => return Some(self.entity_of(&[self.lexical(decl, 0)], None, name)),
            None => {}
        }
        if let Some(ty) = self.known_builtin_type(name.name) {
            return Some(Entity::Type(ty));
        }
        let text = self.text(name.name);
        if text == "This"
            && let Some(scope) = self.enclosing_type_scope()
        {
            return Some(Entity::Type(self.self_type(scope)));
        }
        let found = self.find_in_scopes(name.name);
        if found.is_empty() {
            return self.find_builtin(name);
        }
        let this = self.cx.this.filter(|_| self.is_type_scope(self.container(found[0].reference.decl)));
        let this = this.map(|this| self.alloc(self.local_expr(this, name.span)));
        Some(self.entity_of(&found, this, name))
    }

    /// Built-in type names are by far the commonest, and few programs declare one of their own.
    #[inline]
    fn known_builtin_type(&self, name: Name) -> Option<Ty> {
        let facts = self.tables.names.get(name);
        facts.builtin.filter(|it| !facts.is_declared && it.1 == self.cx.rules.naming()).map(|it| it.0)
    }

    /// For a name that no scope has.
    fn find_builtin(&mut self, name: Ident) -> Option<Entity<'a>> {
        let entity = self.builtin(self.text(name.name), name.span);
        if let Some(Entity::Type(ty)) = entity {
            self.tables.names.edit(name.name).builtin = Some((ty, self.cx.rules.naming()));
        }
        entity
    }

    pub(crate) fn enclosing_type_scope(&self) -> Option<DeclId> {
        self.ancestors(self.cx.decl).find(|&scope| self.is_type_scope(scope))
    }

    /// What the parser needs to know of a name in the current body.
    pub(crate) fn classify(&mut self, name: Name) -> NameKind {
        if self.cx.binding(name).is_some() {
            return NameKind::Value;
        }
        let Some(first) = self.find_in_scopes(name).first().map(|member| member.reference.decl) else {
            return match self.builtin(self.text(name), Span::NONE) {
                Some(Entity::Type(_) | Entity::BuiltinType(_)) => NameKind::Type,
                Some(Entity::BuiltinFunction(_)) => NameKind::Function,
                _ if self.text(name) == "This" => NameKind::Type,
                _ => NameKind::Unknown,
            };
        };
        match (self.decls[first].kind, self.decls[first].syntax.kind) {
            (Kind::Namespace, _) => NameKind::Unknown,
            (Kind::Function, _) | (Kind::Template, DeclKind::Function(_) | DeclKind::Variable(_)) => NameKind::Function,
            (Kind::Variable | Kind::Property | Kind::EnumCase | Kind::Bound { ty: Some(_), .. }, _) => NameKind::Value,
            (Kind::GenericParam { .. }, _) if self.is_value_param(first) => NameKind::Value,
            _ => NameKind::Type,
        }
    }

    /// A declaration seen from inside the generics around it.
    fn lexical(&self, decl: DeclId, distance: u16) -> Member<'a> {
        let decl = self.exposed(decl);
        Member { reference: DeclRef { decl, args: self.decls[self.decls[decl].parent].identity }, distance }
    }

    /// Walks outwards to the first scope that has the name. In Slang, functions of outer scopes are overloads too.
    pub(crate) fn find_in_scopes(&mut self, name: Name) -> Found<'a> {
        let mut found = Found::new();
        let (mut scope, mut distance) = (self.cx.decl, 0);
        loop {
            let before = found.len();
            self.find_in_scope(scope, name, &mut found);
            if found.is_empty() && scope != ROOT {
                (scope, distance) = (self.decls[scope].parent, distance + 16);
                continue;
            }
            // A case of an enum is declared only after its value.
            found.retain(|member| {
                member.reference.decl != self.cx.decl || !matches!(self.decls[self.cx.decl].kind, Kind::EnumCase)
            });
            if self.cx.wants_scope {
                found.retain(|member| self.can_be_scope(member.reference.decl));
            }
            for member in &mut found[before..] {
                member.distance += distance;
            }
            if before > 0 {
                found.retain(|member| self.is_function(member.reference.decl));
            }
            let goes_on =
                found.first().is_none_or(|first| self.is_function(first.reference.decl) && !self.cx.rules.is_hlsl());
            if scope == ROOT || !goes_on {
                return found;
            }
            (scope, distance) = (self.decls[scope].parent, distance + 16);
        }
    }

    /// Whether a declaration can be what a type, or the left of `::`, names. An alias cannot name itself.
    fn can_be_scope(&self, decl: DeclId) -> bool {
        let is_value =
            matches!(self.decls[decl].kind, Kind::Variable | Kind::Property | Kind::EnumCase) || self.is_function(decl);
        !(is_value || decl == self.cx.decl && matches!(self.decls[decl].kind, Kind::Alias))
    }

    /// A name where a type or a namespace belongs: variables and functions of that name do not hide it.
    pub(crate) fn resolve_scope_name(&mut self, name: Ident) -> Entity<'a> {
        let is_local = matches!(self.cx.binding(name.name), Some(Binding::Decl(_)));
        if let Some(ty) = self.known_builtin_type(name.name).filter(|_| !is_local) {
            return Entity::Type(ty);
        }
        self.cx.wants_scope = true;
        let found = if is_local { Found::new() } else { self.find_in_scopes(name.name) };
        self.cx.wants_scope = false;
        if !found.is_empty() {
            return self.entity_of(&found, None, name);
        }
        let builtin = if is_local { None } else { self.find_builtin(name) };
        builtin.unwrap_or_else(|| self.resolve_name(name))
    }

    fn find_in_scope(&mut self, scope: DeclId, name: Name, found: &mut Found<'a>) {
        let data = &self.decls[scope];
        let is_extension = matches!(data.kind, Kind::Extension);
        if let Some(&param) = data.params.iter().find(|&&param| self.decls[param].name.name == name) {
            return found.push(self.lexical(param, 0));
        }
        if matches!(data.kind, Kind::Namespace) {
            return self.find_in_namespace(scope, name, found);
        }
        // A type's header cannot need its inherited or added members: finding those needs the header.
        if self.is_type_scope(scope) && scope != self.cx.decl && self.may_be_member(scope, name) {
            let ty = self.self_type(scope);
            return found.extend_from_slice(self.members_named(ty, name));
        }
        if (scope != self.cx.decl || !is_extension) && self.tables.scopes.contains_key(&(scope, name)) {
            found.extend(self.declared(scope, name).into_iter().map(|decl| self.lexical(decl, 0)));
        }
        self.find_through_usings(scope, name, found);
    }

    /// No member hides the name of a built-in type.
    fn may_be_member(&mut self, scope: DeclId, name: Name) -> bool {
        let is_block = self.decls[scope].syntax.span == Span::NONE;
        !is_block
            && !matches!(self.builtin(self.text(name), Span::NONE), Some(Entity::Type(_) | Entity::BuiltinType(_)))
    }

    fn find_in_namespace(&mut self, namespace: DeclId, name: Name, found: &mut Found<'a>) {
        let before = found.len();
        self.find_declared_in(namespace, name, 0, found);
        if found
            .get(before)
            .is_none_or(|first| self.is_function(first.reference.decl) || self.is_core(first.reference.decl))
        {
            self.find_through_usings(namespace, name, found);
            found[before..].sort_by_key(|member| self.is_core(member.reference.decl));
        }
    }

    fn find_declared_in(&mut self, namespace: DeclId, name: Name, offset: u16, found: &mut Found<'a>) {
        let owner = (namespace != ROOT).then(|| self.decls[namespace].name.name);
        self.load_core(owner, name);
        let mut visible = self.declared(namespace, name);
        if visible.is_empty() {
            return;
        }
        visible.retain(|decl| self.is_visible(*decl));
        // What users declare hides the library, and what this module declares hides imports, unless all are functions.
        let distance =
            |decl: DeclId| u16::from(self.decls[decl].module != self.cx.module) + u16::from(self.is_core(decl));
        visible.sort_by_key(|&decl| (!self.is_accessible(decl), distance(decl)));
        found.extend(visible.into_iter().map(|decl| self.lexical(decl, offset + distance(decl))));
    }

    fn find_through_usings(&mut self, scope: DeclId, name: Name, found: &mut Found<'a>) {
        if self.tables.usings.contains_key(&scope) {
            self.find_in_opened_scopes(scope, name, found);
        }
    }

    #[inline(never)]
    fn find_in_opened_scopes(&mut self, scope: DeclId, name: Name, found: &mut Found<'a>) {
        let mut opened: SmallVec<[(Entity<'a>, u16); 4]> = SmallVec::new();
        let mut scopes: SmallVec<[DeclId; 4]> = SmallVec::from_slice(&[scope]);
        let mut next = 0;
        // Directives are transitive, and may form a cycle.
        while let Some(&scope) = scopes.get(next) {
            next += 1;
            for using in self.tables.usings.get(&scope).cloned().unwrap_or_default() {
                match self.opened_by(using, name) {
                    Entity::Namespace(namespace) if scopes.contains(&namespace) => {}
                    entity @ Entity::Namespace(namespace) => {
                        scopes.push(namespace);
                        // Slang prefers the outermost of the namespaces in use.
                        opened.push((
                            entity,
                            if self.cx.rules.is_hlsl() { 0 } else { self.ancestors(namespace).count() as u16 },
                        ));
                    }
                    entity => opened.push((entity, 0)),
                }
            }
        }
        for (entity, distance) in opened {
            match entity {
                Entity::Namespace(namespace) => self.find_declared_in(namespace, name, distance, found),
                Entity::Type(ty) => found.extend_from_slice(self.members_named(ty, name)),
                _ => {}
            }
        }
    }

    /// The scope in which a `using` makes `name` visible, if it does.
    fn opened_by(&mut self, using: DeclId, name: Name) -> Entity<'a> {
        let DeclKind::Using { is_namespace, path } = self.decls[using].syntax.kind else { return Entity::Error };
        let path = match path.kind {
            _ if !self.is_visible(using) => return Entity::Error,
            Syntax::Member { base, name: last, .. } if !is_namespace && self.is_hlsl_decl(using) => {
                if last.name == name {
                    base
                } else {
                    return Entity::Error;
                }
            }
            _ => path,
        };
        if let Some(&known) = self.memos.usings.get(&using) {
            return known;
        }
        self.memos.usings.insert(using, Entity::Error);
        let (entity, _) = self.speculate(|checker| checker.within(using, |checker| checker.entity(path)));
        self.memos.usings.insert(using, entity);
        entity
    }

    pub(crate) fn namespace_member(&mut self, namespace: DeclId, name: Ident) -> Entity<'a> {
        let mut found = Found::new();
        self.find_in_namespace(namespace, name.name, &mut found);
        if !found.is_empty() {
            return self.entity_of(&found, None, name);
        }
        let text = self.text(name.name);
        self.builtin(text, name.span).filter(|_| namespace == ROOT).unwrap_or_else(|| {
            let message = format!("`{text}` is not declared in the namespace `{}`", self.name(namespace));
            let error = Diagnostic::error(codes::UNDEFINED_NAME, name.span, message);
            self.report(self.with_namespace_suggestion(error, namespace, text));
            Entity::Error
        })
    }

    pub(crate) fn is_function(&self, decl: DeclId) -> bool {
        matches!(
            self.decls[decl].syntax.kind,
            DeclKind::Function(_) | DeclKind::Constructor(_) | DeclKind::Subscript { .. }
        )
    }

    /// `found` is not empty, and has the closest declaration first. `this` is the value whose member it is, if any.
    pub(crate) fn entity_of(&mut self, found: &[Member<'a>], this: Option<&'a Expr<'a>>, name: Ident) -> Entity<'a> {
        if self.is_function(found[0].reference.decl) {
            let functions: Found<'a> =
                found.iter().copied().filter(|member| self.is_function(member.reference.decl)).collect();
            return Entity::Overloads(Overloads { name, candidates: self.slice(&functions), this, explicit: None });
        }
        let reference = self.definition_among(found, name);
        self.check_access(reference.decl, name.span);
        let data = self.decls[reference.decl];
        if matches!(data.kind, Kind::Template) || !data.params.is_empty() {
            return Entity::Generic(reference);
        }
        self.entity_of_decl(reference, this, name.span)
    }

    pub(crate) fn is_forward(&self, decl: DeclId) -> bool {
        matches!(
            self.decls[decl].syntax.kind,
            DeclKind::Struct { members: None, alias: None, .. } | DeclKind::Enum { cases: [], .. }
        )
    }

    /// Passes over forward declarations, and reports two imports of one name.
    fn definition_among(&mut self, found: &[Member<'a>], name: Ident) -> DeclRef<'a> {
        let first = found[0];
        if self.is_forward(first.reference.decl) || self.has(first.reference.decl, Attr::Extern) {
            let mut all = self.declared(self.decls[first.reference.decl].parent, name.name).into_iter();
            let definition = all.find(|&decl| {
                !self.is_forward(decl)
                    && !self.has(decl, Attr::Extern)
                    && !self.is_core(decl)
                    && !self.is_function(decl)
            });
            return DeclRef { decl: definition.unwrap_or(first.reference.decl), ..first.reference };
        }
        if let Some(second) = found.get(1).filter(|second| second.distance == first.distance)
            && let [a, b] = [first, *second].map(|member| member.reference.decl)
            && (self.decls[a].module != self.decls[b].module
                || self.decls[a].parent != self.decls[b].parent
                    && matches!(self.decls[self.decls[a].parent].kind, Kind::Namespace))
            && [a, b].iter().all(|&decl| {
                self.is_accessible(decl)
                    && !self.has(decl, Attr::Extern)
                    && !matches!(self.decls[decl].kind, Kind::Namespace | Kind::Alias)
            })
            && self.span(a) != self.span(b)
        {
            let error =
                Diagnostic::error(codes::AMBIGUOUS, name.span, format!("`{}` is ambiguous", self.text(name.name)));
            self.report(error.note(self.span(a), "it could be this").note(self.span(b), "or this"));
        }
        first.reference
    }

    /// `reference` has all of its generic arguments.
    pub(crate) fn entity_of_decl(
        &mut self,
        reference: DeclRef<'a>,
        this: Option<&'a Expr<'a>>,
        span: Span,
    ) -> Entity<'a> {
        let decl = reference.decl;
        let term = |argument: Ty, ty: Ty| Entity::Value(Expr { kind: ExprKind::Term(argument), ty, span });
        match self.decls[decl].kind {
            Kind::Namespace => Entity::Namespace(decl),
            Kind::Struct => Entity::Type(self.intern(TyKind::Struct(reference))),
            Kind::Interface => Entity::Type(self.intern(TyKind::Interface(reference))),
            Kind::Enum => Entity::Type(self.intern(TyKind::Enum(reference))),
            Kind::AssociatedType => Entity::Type(self.associated(reference)),
            Kind::Alias => {
                let ty = self.declared_type(decl);
                Entity::Type(self.substitute(ty, reference.args))
            }
            Kind::GenericParam { .. } if self.is_template(decl) => Entity::Generic(DeclRef { decl, args: &[] }),
            Kind::GenericParam { .. } => {
                let param = self.intern(TyKind::Param(decl));
                if self.is_value_param(decl) { term(param, self.declared_type(decl)) } else { Entity::Type(param) }
            }
            Kind::Bound { argument, ty: Some(ty) } => term(argument, ty),
            Kind::Bound { argument, ty: None } => match self.kind(argument) {
                TyKind::Param(param) if self.is_template(param) => Entity::Generic(DeclRef { decl: param, args: &[] }),
                TyKind::Struct(generic) if self.is_template(generic.decl) && generic.args.is_empty() => {
                    Entity::Generic(generic)
                }
                _ => Entity::Type(argument),
            },
            Kind::EnumCase => Entity::Value(self.enum_case(reference, span)),
            Kind::Variable => Entity::Value(self.variable_expr(reference, this, span)),
            Kind::Property => Entity::Value(self.property(reference, this, span)),
            _ => {
                self.error(codes::EXPECTED_VALUE, span, format!("`{}` cannot be used here", self.name(decl)));
                Entity::Error
            }
        }
    }
}
