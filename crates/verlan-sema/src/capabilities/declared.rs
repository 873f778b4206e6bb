//! Holds declarations to the capabilities that they state.

use verlan_base::{Attr, Diagnostic, Span};
use verlan_syntax::ast::{self, ExprKind as Syntax};

use super::Capabilities;
use super::set::{TARGETS, first_stage};
use crate::decl::Kind;
use crate::suggest::suggest;
use crate::ty::{DeclId, TyKind};
use crate::{Checker, codes};

const MOST_NAMES_SHOWN: usize = 4;

impl<'a> Checker<'a> {
    pub(crate) fn check_requirements(&mut self, decl: DeclId) {
        if !self.capabilities.is_in_use || self.options().source.ignore_capabilities {
            return;
        }
        self.check_require_attributes(self.decls[decl].syntax.modifiers);
        let Some(own) = self.stated(decl).filter(|own| !own.is_nowhere()) else { return };
        self.check_against_owner(decl);
        self.check_against_bases(decl, own);
        // As in slangc, what is not public takes on the needs of its body.
        if self.is_public(decl) {
            self.check_against_uses(decl, own);
        }
    }

    pub(crate) fn check_require_attributes(&self, modifiers: &[ast::Modifier<'a>]) {
        for modifier in modifiers.iter().filter(|modifier| modifier.attr == Attr::Require) {
            modifier.args.iter().for_each(|arg| self.check_capability_syntax(arg));
            if self.alternative(modifier).is_nowhere() {
                self.error(codes::UNAVAILABLE, modifier.span, "no target and stage has all of these capabilities");
            }
        }
    }

    fn check_capability_syntax(&self, syntax: &ast::Expr<'a>) {
        match syntax.kind {
            Syntax::Name(name) => self.check_capability_name(self.text(name), syntax.span),
            Syntax::String(name) => self.check_capability_name(name, syntax.span),
            Syntax::Binary(_, a, b) => [a, b].into_iter().for_each(|side| self.check_capability_syntax(side)),
            _ => self.error(codes::UNAVAILABLE, syntax.span, "this is not the name of a capability"),
        }
    }

    pub(crate) fn check_capability_name(&self, name: &str, span: Span) {
        if self.capabilities.names.meaning(name).is_none() {
            let error =
                Diagnostic::error(codes::UNAVAILABLE, span, format!("`{name}` is no target, stage or capability"));
            self.report(suggest(error, name, self.capabilities.names.all().chain(TARGETS)));
        }
    }

    /// What code that needs `needs` cannot do of what `stated` promises, as the end of a sentence about that code.
    fn shortfall(&self, stated: Capabilities, needs: Capabilities) -> Option<String> {
        let (targets, stages) = (stated.targets & !needs.targets, stated.stages & !needs.stages);
        if targets != 0 && stated.names_targets() {
            return Some(format!("is not available on {}", TARGETS[targets.trailing_zeros() as usize]));
        }
        if stages != 0 {
            return Some(format!("is not available in a {} shader", first_stage(stages)));
        }
        self.lacking_features(stated, needs)
    }

    fn lacking_features(&self, stated: Capabilities, needs: Capabilities) -> Option<String> {
        let names = &self.capabilities.names;
        let on_target = |target: usize| {
            let lacking =
                names.spelled(names.lacking(stated, Capabilities { targets: needs.targets & 1 << target, ..needs }));
            let (shown, others) = lacking.split_at(lacking.len().min(MOST_NAMES_SHOWN));
            let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            (!shown.is_empty()).then(|| format!("needs `{}`{more} on {}", shown.join("`, `"), TARGETS[target]))
        };
        (0..TARGETS.len()).find_map(on_target)
    }

    fn check_against_uses(&mut self, decl: DeclId, own: Capabilities) {
        self.needs(decl);
        let fault = self.uses_of(decl).iter().find_map(|it| Some((it, self.shortfall(own, self.needs_of_use(it))?)));
        if let Some((it, shortfall)) = fault {
            let what = it.decl().map_or_else(|| "a statement".to_owned(), |used| format!("`{}`", self.name(used)));
            let message = format!("`{}` uses {what}, which {shortfall}", self.name(decl));
            let error =
                Diagnostic::error(codes::UNAVAILABLE, self.span(decl), message).note(it.span, "it is used here");
            self.report(error.help("a public declaration's `[require]` must cover all that it uses"));
        }
    }

    /// A type is available wherever it says only if its bases are, and needs no feature that they do not.
    fn check_against_bases(&mut self, decl: DeclId, own: Capabilities) {
        if !self.has(decl, Attr::Require) {
            return;
        }
        for &base in self.bases(decl) {
            let (TyKind::Struct(it) | TyKind::Interface(it)) = self.kind(base) else { continue };
            let Some(theirs) = self.stated(it.decl).filter(|_| !self.is_core(it.decl)) else { continue };
            self.check_same_places(decl, own, it.decl, theirs);
        }
    }

    /// A member takes no more than the requirement that it meets, and has its targets and stages if it states any.
    pub(crate) fn check_meets_capabilities(&mut self, requirement: DeclId, member: DeclId) {
        if !self.capabilities.is_in_use || self.options().source.ignore_capabilities || self.is_core(requirement) {
            return;
        }
        let Some(required) = self.stated(requirement) else { return };
        let needs = self.needs(member);
        match self.has(member, Attr::Require) {
            true => self.check_same_places(member, needs, requirement, required),
            false => self.report_mismatch(member, requirement, self.shortfall(required, needs)),
        }
    }

    fn check_same_places(&self, decl: DeclId, own: Capabilities, model: DeclId, theirs: Capabilities) {
        let has_more = own.targets & !theirs.targets != 0 && own.names_targets() || own.stages & !theirs.stages != 0;
        let excess = has_more.then(|| "is available on other targets or in other stages".to_owned());
        self.report_mismatch(decl, model, self.shortfall(theirs, own).or(excess));
    }

    fn report_mismatch(&self, decl: DeclId, model: DeclId, fault: Option<String>) {
        if let Some(fault) = fault {
            let message =
                format!("`{}` {fault}, unlike the `{}` that it implements", self.name(decl), self.name(model));
            let error = Diagnostic::error(codes::UNAVAILABLE, self.span(decl), message);
            self.report(error.note(self.span(model), "see its `[require]`"));
        }
    }

    /// An extension, and a member that needs an object, must be available somewhere that their type is.
    fn check_against_owner(&mut self, decl: DeclId) {
        let own = self.stated_by(self.decls[decl].syntax.modifiers);
        let Some(own) = own.filter(|_| !self.has(decl, Attr::Static)) else { return };
        let is_extension = matches!(self.decls[decl].kind, Kind::Extension);
        let Some(scope) = self.ancestors(decl).skip(usize::from(!is_extension)).find(|&it| self.is_type_scope(it))
        else {
            return;
        };
        let ty = self.self_type(scope);
        if let TyKind::Struct(it) = self.kind(ty)
            && !matches!(self.decls[decl].kind, Kind::Struct)
            && self.stated(it.decl).is_some_and(|theirs| theirs.and(own).is_nowhere())
        {
            let message = format!("this is available nowhere that `{}` is", self.name(it.decl));
            self.report(
                Diagnostic::error(codes::UNAVAILABLE, self.span(decl), message)
                    .note(self.span(it.decl), "see its `[require]`"),
            );
        }
    }
}
