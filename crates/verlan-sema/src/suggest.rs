//! "Did you mean".

use verlan_base::Diagnostic;

use crate::Checker;
use crate::ty::{Ty, TyKind};

impl<'a> Checker<'a> {
    pub(crate) fn with_name_suggestion(&self, error: Diagnostic, wanted: &str) -> Diagnostic {
        if matches!(wanted.trim_end_matches(['1', '2', '3', '4', 'x']), "float16_t" | "int16_t" | "uint16_t") {
            return error.help("16-bit types need `-enable-16bit-types`");
        }
        // The search is slow, and nobody reads the errors of a trial or the twentieth error.
        if self.speculating || self.diagnostics().error_count() > 20 {
            return error;
        }
        let scopes: Vec<_> = self.ancestors(self.cx.decl).collect();
        let declared = self.tables.scopes.keys().filter(|(scope, _)| scopes.contains(scope)).map(|&(_, name)| name);
        let library = self.core.entries.iter().map(|entry| self.core.key(entry)).filter(|key| !key.contains('.'));
        let names = self.cx.bound_names().chain(declared).map(|name| self.text(name));
        suggest(
            error,
            wanted,
            names.chain(library).chain(["float", "float2", "float3", "float4", "int", "uint", "bool"]),
        )
    }

    pub(crate) fn with_member_suggestion(&self, error: Diagnostic, ty: Ty, wanted: &str) -> Diagnostic {
        let (TyKind::Struct(it) | TyKind::Enum(it) | TyKind::Interface(it)) = self.kind(ty) else { return error };
        let owner = self.name(it.decl);
        let library =
            self.core.entries.iter().filter_map(|entry| self.core.key(entry).strip_prefix(owner)?.strip_prefix('.'));
        suggest(error, wanted, self.decls[it.decl].children.iter().map(|&member| self.name(member)).chain(library))
    }
}

fn suggest<'n>(error: Diagnostic, wanted: &str, names: impl Iterator<Item = &'n str>) -> Diagnostic {
    let limit = wanted.len() / 3;
    let near = names.filter(|name| *name != wanted && name.len().abs_diff(wanted.len()) <= limit);
    let scored = near.map(|name| (strsim::osa_distance(&name.to_lowercase(), &wanted.to_lowercase()), name));
    match scored.min().filter(|&(distance, _)| distance <= limit) {
        Some((_, name)) => error.help(format!("did you mean `{name}`?")),
        None => error,
    }
}
