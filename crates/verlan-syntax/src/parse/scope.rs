//! What names stand for, as far as parsing needs to know.

use rustc_hash::FxHashMap;

use super::Parser;
use crate::Name;
use crate::ast::{Decl, DeclKind, NameKind};

/// The names that the text being parsed has itself declared.
#[derive(Default)]
pub(crate) struct Scopes {
    kinds: FxHashMap<Name, NameKind>,
    /// What each declaration hid.
    hidden: Vec<(Name, Option<NameKind>)>,
}

impl Parser<'_, '_> {
    pub(super) fn declare(&mut self, name: Name, kind: NameKind) {
        let hidden = self.scopes.kinds.insert(name, kind);
        self.scopes.hidden.push((name, hidden));
    }

    pub(super) fn declare_decl(&mut self, decl: &Decl) {
        if decl.generics.is_some_and(|generics| generics.is_template) {
            self.session.template_names.borrow_mut().insert(decl.name.name);
        }
        let kind = match decl.kind {
            DeclKind::Variable(_) if decl.generics.is_none() => NameKind::Value,
            // A variable template takes `<..>` as a function does.
            DeclKind::Function(_) | DeclKind::Variable(_) => NameKind::Function,
            DeclKind::Struct { .. } | DeclKind::Interface { .. } | DeclKind::Enum { .. } | DeclKind::Alias { .. } => {
                if decl.span.is_user() {
                    self.session.type_names.borrow_mut().insert(decl.name.name);
                }
                NameKind::Type
            }
            _ => return,
        };
        self.declare(decl.name.name, kind);
    }

    pub(super) fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scopes.hidden.len();
        let result = parse(self);
        for (name, hidden) in self.scopes.hidden.drain(outer..).rev() {
            match hidden {
                Some(kind) => self.scopes.kinds.insert(name, kind),
                None => self.scopes.kinds.remove(&name),
            };
        }
        result
    }

    /// Costs no lookup in the checker.
    pub(super) fn is_local_value(&self, name: Name) -> bool {
        self.scopes.kinds.get(&name) == Some(&NameKind::Value)
    }

    pub(super) fn kind_of(&mut self, name: Name) -> NameKind {
        if let Some(&kind) = self.scopes.kinds.get(&name) {
            return kind;
        }
        match self.classify.as_mut().map_or(NameKind::Unknown, |classify| classify(name)) {
            NameKind::Unknown if is_built_in_type(self.text(name)) => NameKind::Type,
            kind => kind,
        }
    }
}

/// `float`, `uint16_t3`, `half4x4` and the like.
fn is_built_in_type(text: &str) -> bool {
    let scalar = match text.as_bytes() {
        [scalar @ .., b'1'..=b'4', b'x', b'1'..=b'4'] | [scalar @ .., b'1'..=b'4'] | scalar => &text[..scalar.len()],
    };
    let sized = scalar.strip_suffix("_t").map(|sized| sized.trim_end_matches(|c: char| c.is_ascii_digit()));
    matches!(text, "vector" | "matrix")
        || matches!(sized.unwrap_or(scalar), "bool" | "int" | "uint" | "dword" | "half" | "float" | "double")
        || matches!(scalar, "min16float" | "min10float" | "min16int" | "min12int" | "min16uint")
}
