//! Faults that count only where an entry point reaches them.

use rustc_hash::FxHashSet;
use verlan_base::{Diagnostic, Span, Stage};

use super::Capabilities;
use super::set::Features;
use crate::tree::EntryPoint;
use crate::ty::DeclId;
use crate::{Checker, codes};

impl<'a> Checker<'a> {
    /// Checks the names given with `-capability`.
    pub(crate) fn check_capability_options(&mut self) {
        let named = &self.options().capabilities;
        self.capabilities.is_in_use |= !named.is_empty();
        named
            .iter()
            .filter(|name| of_profile(name).is_none())
            .for_each(|name| self.check_capability_name(name, Span::NONE));
    }

    pub(crate) fn check_reachable(&mut self, entry: EntryPoint<'a>) {
        if !self.capabilities.is_in_use && self.falls_off_end.is_empty() {
            return;
        }
        let target = Capabilities::of_words(self.options().target.name()).unwrap_or(Capabilities::ANY);
        let here = target.and(Capabilities::of_stage(entry.stage));
        let mut stating = Vec::new();
        for (decl, used_at) in self.reached(entry, here) {
            if self.falls_off_end.contains(&decl) {
                let message = format!("`{}` must return a value on every path", self.name(decl));
                self.error(codes::MISSING_RETURN, self.span(decl), message);
            }
            stating.extend(self.stated(decl).map(|stated| (decl, used_at, stated)));
        }
        if self.options().source.ignore_capabilities || stating.is_empty() {
            return;
        }
        // Only a back end knows which parts of the core library it can write.
        match stating.iter().find(|(decl, _, stated)| !self.is_core(*decl) && stated.and(here).is_nowhere()) {
            Some(&(decl, used_at, _)) => self.report_unavailable(entry, decl, used_at),
            None => self.check_against_profile(entry, here, &stating),
        }
    }

    /// Each declaration that runs `here`, with its first use.
    fn reached(&mut self, entry: EntryPoint<'a>, here: Capabilities) -> Vec<(DeclId, Span)> {
        let root = entry.function.decl;
        let signature = self.substituted_signature(entry.function);
        let mut reached = vec![(root, self.span(root))];
        for ty in signature.params.iter().map(|param| param.ty).chain([signature.result]) {
            reached.extend(self.decls_in(ty).into_iter().map(|decl| (decl, self.span(root))));
        }
        let mut seen: FxHashSet<DeclId> = reached.iter().map(|it| it.0).collect();
        let mut next = 0;
        while let Some(&(decl, _)) = reached.get(next) {
            next += 1;
            if !self.is_core(decl) {
                self.body(decl);
            }
            for it in self.uses_of(decl).iter().filter(|it| !self.guarded(it.guard).and(here).is_nowhere()) {
                reached.extend(it.decl().filter(|&used| seen.insert(used)).map(|used| (used, it.span)));
            }
        }
        reached
    }

    fn report_unavailable(&self, entry: EntryPoint<'a>, decl: DeclId, used_at: Span) {
        let (root, name, stage) = (entry.function.decl, self.name(decl), entry.stage.name());
        let target = self.options().target.name();
        let message = match decl == root {
            true => format!("`{name}` is not available as a {stage} shader for {target}"),
            false => format!("`{}` uses `{name}`, which a {stage} shader for {target} cannot", entry.name),
        };
        let error = Diagnostic::error(codes::UNAVAILABLE, self.span(root), message).note(used_at, "it is used here");
        self.report(error.note(self.span(decl), "see its `[require]`"));
    }

    /// What the options give to the target of `here`, if they name anything for it.
    fn named_features(&self, here: Capabilities) -> Option<Features> {
        let (names, named) = (&self.capabilities.names, &self.options().capabilities);
        let meanings = named.iter().filter_map(|name| names.meaning(of_profile(name).as_ref().unwrap_or(name)));
        let given = meanings.filter(|it| it.targets & here.targets != 0).map(|it| it.given).reduce(Features::with)?;
        Some(if named.iter().any(|name| of_profile(name).is_some()) {
            given
        } else {
            given.with(self.default_features())
        })
    }

    fn default_features(&self) -> Features {
        let (major, minor) = self.options().spirv.version;
        self.capabilities.names.meaning(&format!("spirv_{major}_{minor}")).map_or(Features::NONE, |it| it.given)
    }

    /// How many features the label of a `__target_switch` names, if this compile has them all.
    pub(crate) fn features_of_label(&self, label: &str) -> Option<usize> {
        let (names, here) = (&self.capabilities.names, Capabilities::of_words(self.options().target.name())?);
        let label = names.meaning(label).filter(|label| label.targets & here.targets != 0)?;
        let given = self.named_features(here).unwrap_or_else(|| self.default_features());
        let is_met = names.lacking(Capabilities { given, ..here }, label) == Features::NONE;
        is_met.then(|| names.on_targets(label.needed, here.targets).iter().count())
    }

    /// With no profile or capability for this target, a shader may use anything.
    fn check_against_profile(
        &self,
        entry: EntryPoint<'a>,
        here: Capabilities,
        stating: &[(DeclId, Span, Capabilities)],
    ) {
        let (names, options) = (&self.capabilities.names, self.options());
        let Some(given) = self.named_features(here) else { return };
        let profile = names.completed(Capabilities { given, ..here });
        let mut faults = stating
            .iter()
            .map(|&(decl, span, stated)| (decl, span, names.lacking(profile, stated)))
            .filter(|it| it.2 != Features::NONE);
        let Some((first, used_at, lacking)) = faults.next() else { return };
        let lacking = names.spelled(faults.fold(lacking, |all, it| all.with(it.2)));
        let message = format!("`{}` needs `{}`, which the profile does not have", entry.name, lacking.join("`, `"));
        let report = if options.source.restrictive_capability_check { Diagnostic::error } else { Diagnostic::warning };
        let fault = report(codes::BEYOND_PROFILE, self.span(entry.function.decl), message);
        let fault = fault.note(used_at, format!("`{}` is used here", self.name(first)));
        self.report(fault.help(format!("add `-capability {}`", lacking.join("+"))));
    }
}

/// The capability of a profile that is not itself the name of one, such as `ps_6_0` or `glsl_450`.
fn of_profile(name: &str) -> Option<String> {
    let (kind, version) =
        name.split_once('_').filter(|(_, version)| version.starts_with(|it: char| it.is_ascii_digit()))?;
    match kind {
        "glsl" => Some(format!("GLSL_{version}")),
        "spirv" => Some(name.to_owned()).filter(|_| matches!(version.as_bytes(), [b'1', b'_', b'0'..=b'6'])),
        _ => (matches!(kind, "sm" | "lib") || Stage::of_profile(kind).is_some()).then(|| format!("sm_{version}")),
    }
}
