//! `[require(..)]`, and other faults that count only where an entry point reaches them.

use rustc_hash::FxHashMap;
use verlan_base::{Attr, BinaryOp, Diagnostic, Span, Stage};
use verlan_syntax::ast::{self, ExprKind as Syntax};

use crate::tree::EntryPoint;
use crate::ty::{DeclId, Ty, TyKind};
use crate::types::operands;
use crate::{Checker, codes};

const TARGETS: [&str; 8] = ["spirv", "hlsl", "glsl", "wgsl", "cuda", "cpp", "metal", "llvm"];

/// Where something can run: a bit for each of [`TARGETS`] and for each stage. Finer capabilities are inferred from the
/// code that is emitted, so they constrain only the target that they belong to.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Availability {
    targets: u32,
    stages: u32,
}

const EVERYWHERE: Availability = Availability { targets: u32::MAX, stages: u32::MAX };

impl Availability {
    fn of_atom(name: &str) -> Availability {
        let target = |word: &str| TARGETS.iter().position(|&known| known == word).map(|index| 1 << index);
        let stage = |word: &str| {
            Stage::from_name(if word == "raygen" { "raygeneration" } else { word }).map(|it| 1 << it as u32)
        };
        let union = |bit: &dyn Fn(&str) -> Option<u32>| {
            name.split('_').filter(|word| !word.is_empty()).try_fold(0, |all, word| Some(all | bit(word)?))
        };
        let owners = [
            ("_sm_", "hlsl"),
            ("hlsl_nvapi", "hlsl"),
            ("_GL", "glsl"),
            ("spv", "spirv"),
            ("SPV_", "spirv"),
            ("_spirv_", "spirv"),
            ("_cuda_", "cuda"),
            ("metallib", "metal"),
        ];
        let owner = owners.iter().find(|(prefix, _)| name.starts_with(prefix)).and_then(|(_, owner)| target(owner));
        Availability {
            targets: union(&target).or(owner).unwrap_or(u32::MAX),
            stages: union(&stage).unwrap_or(u32::MAX),
        }
    }

    fn and(self, other: Availability) -> Availability {
        Availability { targets: self.targets & other.targets, stages: self.stages & other.stages }
    }

    fn or(self, other: Availability) -> Availability {
        Availability { targets: self.targets | other.targets, stages: self.stages | other.stages }
    }

    fn is_nowhere(self) -> bool {
        self.targets == 0 || self.stages == 0
    }
}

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
        while let Some(&ty) = seen.get(next) {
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
                let message = format!(
                    "`{}` uses `{name}`, which a {stage} shader for {} cannot",
                    entry.name,
                    self.options().target.name()
                );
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
