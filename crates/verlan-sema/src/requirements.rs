//! `[require(..)]`, and other faults that count only where an entry point reaches them.

use rustc_hash::FxHashMap;
use verlan_base::{Attr, BinaryOp, Diagnostic, Span};
use verlan_syntax::ast::{self, ExprKind as Syntax};

use crate::capabilities::{self, Availability, EVERYWHERE};
use crate::decl::Kind;
use crate::tree::EntryPoint;
use crate::ty::{DeclId, Ty, TyKind};
use crate::types::operands;
use crate::{Checker, codes};

/// A generic struct that points to a larger instance of itself mentions types without end.
const TYPE_SEARCH_LIMIT: usize = 256;

impl<'a> Checker<'a> {
    fn availability_of_syntax(&self, syntax: &ast::Expr<'a>) -> Availability {
        match syntax.kind {
            Syntax::Name(name) => Availability::of_atom(self.text(name)),
            Syntax::String(name) => Availability::of_atom(name),
            Syntax::Binary(BinaryOp::BitOr, a, b) => self.availability_of_syntax(a).or(self.availability_of_syntax(b)),
            Syntax::Binary(_, a, b) => self.availability_of_syntax(a).and(self.availability_of_syntax(b)),
            _ => EVERYWHERE,
        }
    }

    /// Each `[require]` is one alternative.
    fn alternatives(&self, decl: DeclId) -> impl Iterator<Item = (Availability, Span)> {
        let requirements = self.decls[decl].syntax.modifiers.iter().filter(|modifier| modifier.attr == Attr::Require);
        requirements
            .map(|it| (it.args.iter().fold(EVERYWHERE, |all, arg| all.and(self.availability_of_syntax(arg))), it.span))
    }

    /// A member with no requirement of its own has that of what encloses it.
    fn availability(&self, decl: DeclId) -> Availability {
        let stated = self
            .ancestors(decl)
            .filter_map(|scope| self.alternatives(scope).map(|(it, _)| it).reduce(Availability::or));
        stated.reduce(Availability::or).unwrap_or(EVERYWHERE)
    }

    /// A requirement must be possible, and a conforming type must be available wherever its interface is.
    pub(crate) fn check_requirements(&mut self, decl: DeclId) {
        if !self.tables.has_requirements || self.options().source.ignore_capabilities {
            return;
        }
        for (_, span) in self.alternatives(decl).filter(|(availability, _)| availability.is_nowhere()) {
            self.error(codes::UNAVAILABLE, span, "no target and stage has all of these capabilities");
        }
        let required = self.decls[decl].syntax.modifiers.iter().filter(|modifier| modifier.attr == Attr::Require);
        for arg in required.flat_map(|modifier| modifier.args) {
            if let Syntax::Name(name) = arg.kind {
                self.check_capability_name(self.text(name), arg.span);
            }
        }
        self.check_against_owner(decl);
        let own = self.availability(decl);
        let mut needed: Vec<DeclId> = self.uses.get(&decl).into_iter().flatten().map(|&(used, _)| used).collect();
        for &base in self.bases(decl) {
            needed.extend(self.decls_in(base));
        }
        let lacking = needed.into_iter().find(|&used| own.targets & !self.availability(used).targets != 0);
        if let Some(used) = lacking.filter(|_| self.has(decl, Attr::Require) && own.targets != u32::MAX) {
            let message =
                format!("`{}` claims a target on which `{}` is not available", self.name(decl), self.name(used));
            self.report(
                Diagnostic::error(codes::UNAVAILABLE, self.span(decl), message)
                    .note(self.span(used), "it is declared here"),
            );
        }
    }

    pub(crate) fn check_capability_name(&self, name: &str, span: Span) {
        if !capabilities::is_known(name) {
            self.error(codes::UNAVAILABLE, span, format!("`{name}` is no target, stage or capability"));
        }
    }

    fn stated_availability(&self, decl: DeclId) -> Option<Availability> {
        self.alternatives(decl).map(|(it, _)| it).reduce(Availability::or)
    }

    /// An extension, and a member that needs an object, must be available somewhere that their type is.
    fn check_against_owner(&mut self, decl: DeclId) {
        let Some(own) = self.stated_availability(decl).filter(|_| !self.has(decl, Attr::Static)) else { return };
        let is_extension = matches!(self.decls[decl].kind, Kind::Extension);
        let Some(scope) = self.ancestors(decl).skip(usize::from(!is_extension)).find(|&it| self.is_type_scope(it))
        else {
            return;
        };
        let ty = self.self_type(scope);
        if let TyKind::Struct(it) = self.kind(ty)
            && !matches!(self.decls[decl].kind, Kind::Struct)
            && self.availability(it.decl).and(own).is_nowhere()
        {
            let message = format!("this is available nowhere that `{}` is", self.name(it.decl));
            self.report(
                Diagnostic::error(codes::UNAVAILABLE, self.span(decl), message)
                    .note(self.span(it.decl), "see its `[require]`"),
            );
        }
    }

    /// Where both state their targets, a member has those of the requirement that it meets.
    pub(crate) fn check_same_availability(&self, requirement: DeclId, member: DeclId) {
        let stated = self.stated_availability(requirement).zip(self.stated_availability(member));
        if stated.is_some_and(|(required, given)| required.targets != given.targets)
            && !self.options().source.ignore_capabilities
        {
            let message = format!("`{}` is not available on the same targets as its requirement", self.name(member));
            self.report(
                Diagnostic::error(codes::UNAVAILABLE, self.span(member), message)
                    .note(self.span(requirement), "this is required"),
            );
        }
    }

    /// Records the types that a variable of the current declaration holds, if any declaration has a requirement.
    pub(crate) fn record_type_use(&mut self, ty: Ty, span: Span) {
        if self.tables.has_requirements && !self.is_core(self.cx.decl) {
            self.decls_in(ty).into_iter().for_each(|decl| self.record_use(decl, span));
        }
    }

    /// Records that the current declaration uses another.
    pub(crate) fn record_use(&mut self, decl: DeclId, span: Span) {
        if !self.is_core(decl) && !self.cx.rules.is_hlsl() {
            self.uses.entry(self.cx.decl).or_default().push((decl, span));
        }
    }

    /// The users' types that a value of this type holds.
    fn decls_in(&mut self, ty: Ty) -> Vec<DeclId> {
        let (mut decls, mut seen) = (Vec::new(), vec![ty]);
        let mut next = 0;
        while let Some(&ty) = seen.get(next).filter(|_| next < TYPE_SEARCH_LIMIT) {
            next += 1;
            let mut parts = operands(self.kind(ty));
            if let TyKind::Struct(it) | TyKind::Interface(it) = self.kind(ty)
                && !self.is_core(it.decl)
            {
                decls.push(it.decl);
                parts.extend(self.fields(ty).iter().map(|field| field.ty));
            }
            parts.retain(|part| !seen.contains(part));
            seen.extend(parts);
        }
        decls
    }

    pub(crate) fn check_reachable(&mut self, entry: EntryPoint<'a>) {
        if !self.tables.has_requirements && self.falls_off_end.is_empty() {
            return;
        }
        let root = entry.function.decl;
        let target = Availability::of_atom(self.options().target.name());
        let here = Availability { stages: 1 << entry.stage as u32, ..target };
        let signature = self.substituted_signature(entry.function);
        let mut pending = vec![root];
        for ty in signature.params.iter().map(|param| param.ty).chain([signature.result]) {
            pending.extend(self.decls_in(ty));
        }
        let mut first_use: FxHashMap<DeclId, Span> = pending.iter().map(|&decl| (decl, self.span(root))).collect();
        while let Some(decl) = pending.pop() {
            self.body(decl);
            if self.falls_off_end.contains(&decl) {
                self.error(
                    codes::MISSING_RETURN,
                    self.span(decl),
                    format!("`{}` must return a value on every path", self.name(decl)),
                );
            }
            if self.availability(decl).and(here).is_nowhere() && !self.options().source.ignore_capabilities {
                let (name, stage) = (self.name(decl), entry.stage.name());
                let target = self.options().target.name();
                let message = match decl == root {
                    true => format!("`{name}` is not available as a {stage} shader for {target}"),
                    false => format!("`{}` uses `{name}`, which a {stage} shader for {target} cannot", entry.name),
                };
                let error = Diagnostic::error(codes::UNAVAILABLE, self.span(root), message)
                    .note(first_use[&decl], "it is used here");
                return self.report(error.note(self.span(decl), "see its `[require]`"));
            }
            for &(used, span) in self.uses.get(&decl).into_iter().flatten() {
                first_use.entry(used).or_insert_with(|| {
                    pending.push(used);
                    span
                });
            }
        }
    }
}
