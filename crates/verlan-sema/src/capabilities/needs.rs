//! Records what each declaration uses, and works out the capabilities that this takes.

use verlan_base::{Attr, BinaryOp, Span, Stage};
use verlan_syntax::ast::{self, ExprKind as Syntax};

use super::{Capabilities, Guard, Use, Used};
use crate::Checker;
use crate::ty::{DeclId, Ty, TyKind};
use crate::types::operands;

/// A generic struct that points to a larger instance of itself mentions types without end.
const TYPE_SEARCH_LIMIT: usize = 256;

impl<'a> Checker<'a> {
    /// Records that the current declaration uses another.
    pub(crate) fn record_use(&mut self, decl: DeclId, span: Span) {
        if !self.is_core(decl) || self.capabilities.is_in_use && self.is_marked(decl) {
            self.record(Used::Decl(decl), span);
        }
    }

    /// Records the types that a variable of the current declaration holds.
    pub(crate) fn record_type_use(&mut self, ty: Ty, span: Span) {
        if self.capabilities.is_in_use && !self.is_core(self.cx.decl) && !self.cx.rules.is_hlsl() {
            self.decls_in(ty).into_iter().for_each(|decl| self.record_use(decl, span));
        }
    }

    /// What the core library's own bodies use is left out: its declarations state all that callers need.
    pub(crate) fn record(&mut self, what: Used, span: Span) {
        if !self.cx.rules.is_hlsl() && !self.is_core(self.cx.decl) {
            self.capabilities.uses.entry(self.cx.decl).or_default().push(Use { what, span, guard: self.cx.guard });
        }
    }

    /// The guard of the code under these labels; an unknown label, such as `default`, holds everywhere.
    pub(crate) fn guard_of_labels<'l>(&mut self, labels: impl Iterator<Item = &'l ast::Ident>) -> Guard {
        if !self.capabilities.is_in_use || self.is_core(self.cx.decl) {
            return Guard::default();
        }
        let names = &self.capabilities.names;
        let meanings = labels.map(|label| names.meaning(self.text(label.name)).unwrap_or(Capabilities::ANY));
        self.guard(meanings.reduce(|a, b| names.either(a, b)).unwrap_or(Capabilities::ANY))
    }

    /// The guard of the code that only these stages run, or with `is_default` all the others.
    pub(crate) fn guard_of_stages(&mut self, stages: &[Stage], is_default: bool) -> Guard {
        let named = stages.iter().fold(0, |all, &stage| all | Capabilities::of_stage(stage).stages);
        let stages = if is_default { Capabilities::ANY.stages & !named } else { named };
        self.guard(Capabilities { stages, ..Capabilities::ANY })
    }

    /// The guard of the arm of a `__target_switch` that this compile takes.
    pub(crate) fn guard_of_target(&mut self) -> Guard {
        self.guard(Capabilities::of_words(self.options().target.name()).unwrap_or(Capabilities::ANY))
    }

    fn guard(&mut self, holds: Capabilities) -> Guard {
        if !self.capabilities.is_in_use || self.is_core(self.cx.decl) {
            return Guard::default();
        }
        self.capabilities.guards.push(holds.and(self.guarded(self.cx.guard)));
        Guard(Some(self.capabilities.guards.len() as u32 - 1))
    }

    pub(super) fn guarded(&self, guard: Guard) -> Capabilities {
        guard.0.map_or(Capabilities::ANY, |index| self.capabilities.guards[index as usize])
    }

    pub(super) fn meaning_of_syntax(&self, syntax: &ast::Expr<'a>) -> Capabilities {
        let names = &self.capabilities.names;
        let meaning = |name| names.meaning(name).unwrap_or(Capabilities::ANY);
        match syntax.kind {
            Syntax::Name(name) => meaning(self.text(name)),
            Syntax::String(name) => meaning(name),
            Syntax::Binary(BinaryOp::BitOr, a, b) => names.either(self.meaning_of_syntax(a), self.meaning_of_syntax(b)),
            Syntax::Binary(_, a, b) => self.meaning_of_syntax(a).and(self.meaning_of_syntax(b)),
            _ => Capabilities::ANY,
        }
    }

    /// One `[require]`. Several stages in it are a choice, since no code is in two.
    pub(super) fn alternative(&self, modifier: &ast::Modifier<'a>) -> Capabilities {
        let both = |a: Capabilities, b: Capabilities| match a.and(b) {
            both if both.stages == 0 => Capabilities { stages: a.stages | b.stages, ..both },
            both => both,
        };
        let all = modifier.args.iter().map(|arg| self.meaning_of_syntax(arg)).fold(Capabilities::ANY, both);
        self.capabilities.names.completed(all)
    }

    /// What these modifiers state, if anything.
    pub(super) fn stated_by(&self, modifiers: &[ast::Modifier<'a>]) -> Option<Capabilities> {
        let alternatives = modifiers.iter().filter(|it| it.attr == Attr::Require).map(|it| self.alternative(it));
        alternatives.reduce(|a, b| self.capabilities.names.either(a, b))
    }

    fn is_marked(&self, decl: DeclId) -> bool {
        self.ancestors(decl).any(|scope| self.has(scope, Attr::Require))
    }

    /// A member has the features that its type and its module state, and their targets beside its own.
    pub(super) fn stated(&self, decl: DeclId) -> Option<Capabilities> {
        let of_module = self.modules[self.decls[decl].module].modifiers;
        let scopes = self.ancestors(decl).map(|scope| self.decls[scope].syntax.modifiers).chain([of_module]);
        scopes.filter_map(|modifiers| self.stated_by(modifiers)).reduce(|inner, outer| {
            let on_own = |it: Capabilities, features| self.capabilities.names.on_targets(features, it.targets);
            let both = inner.and(outer);
            Capabilities {
                targets: if inner.names_targets() && outer.names_targets() {
                    inner.targets | outer.targets
                } else {
                    both.targets
                },
                stages: if both.stages == 0 { inner.stages } else { both.stages },
                needed: on_own(inner, inner.needed).with(on_own(outer, outer.needed)),
                ..both
            }
        })
    }

    pub(crate) fn uses_of(&self, decl: DeclId) -> &[Use] {
        self.capabilities.uses.get(&decl).map_or(&[], Vec::as_slice)
    }

    /// What a declaration states, with all that it uses. Calls can nest deeply, so the walk has a stack of its own.
    pub(super) fn needs(&mut self, root: DeclId) -> Capabilities {
        let mut pending = vec![(root, false)];
        while let Some((decl, has_uses)) = pending.pop() {
            if has_uses {
                let all = self
                    .uses_of(decl)
                    .iter()
                    .fold(self.capabilities.needs[&decl], |all, it| all.and(self.needs_of_use(it)));
                self.capabilities.needs.insert(decl, all);
            } else if !self.capabilities.needs.contains_key(&decl) {
                let stated = self.stated(decl);
                self.capabilities.needs.insert(decl, stated.unwrap_or(Capabilities::ANY));
                if !self.is_core(decl) {
                    self.body(decl);
                    pending.push((decl, true));
                    pending.extend(self.uses_of(decl).iter().filter_map(|it| Some((it.decl()?, false))));
                }
            }
        }
        self.capabilities.needs[&root]
    }

    /// Its declaration's needs must be known.
    pub(super) fn needs_of_use(&self, it: &Use) -> Capabilities {
        let guard = self.guarded(it.guard);
        let needs = match it.what {
            Used::Decl(decl) => self.capabilities.needs[&decl],
            Used::Discard => Capabilities::of_stage(Stage::Fragment),
            Used::Arms(labels) => self.guarded(labels),
        };
        let needed = match guard {
            // The features of one stage's arm are not known apart from the others'.
            _ if guard.names_stages() => Capabilities::ANY.needed,
            _ if guard.names_targets() => self.capabilities.names.on_targets(needs.needed, guard.targets),
            _ => needs.needed,
        };
        Capabilities { needed, ..needs.under(guard) }
    }

    /// The users' types that a value of this type holds, and the core library's that state a capability.
    pub(super) fn decls_in(&mut self, ty: Ty) -> Vec<DeclId> {
        let (mut decls, mut seen) = (Vec::new(), vec![ty]);
        let mut next = 0;
        while let Some(&ty) = seen.get(next).filter(|_| next < TYPE_SEARCH_LIMIT) {
            next += 1;
            let mut parts = operands(self.kind(ty));
            if let TyKind::Struct(it) | TyKind::Interface(it) = self.kind(ty) {
                if !self.is_core(it.decl) {
                    decls.push(it.decl);
                    parts.extend(self.fields(ty).iter().map(|field| field.ty));
                } else if self.has(it.decl, Attr::Require) {
                    decls.push(it.decl);
                }
            }
            parts.retain(|part| !seen.contains(part));
            seen.extend(parts);
        }
        decls
    }
}

impl Use {
    pub fn decl(&self) -> Option<DeclId> {
        if let Used::Decl(decl) = self.what { Some(decl) } else { None }
    }
}
