//! What a run of the preprocessor depended on, for a later compile to tell whether it would give the same tokens.

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use verlan_base::Span;

use super::Preprocessor;
use super::macros::MacroKind;
use crate::{FileId, Name, Token};

pub(crate) struct Inputs {
    pub macros: MacroUse,
    pub searches: Vec<Search>,
}

/// A path that was tried, the place that asked for it, and the file that was there.
pub(super) type Search = (PathBuf, Span, Option<FileId>);

pub(crate) struct MacroUse {
    /// Every name that was looked up, whether or not it was a macro's.
    asked: FxHashSet<Name>,
    /// Those of them that had a definition before the first line.
    predefined: Vec<Definition>,
}

#[derive(PartialEq)]
struct Definition {
    name: Name,
    span: Span,
    kind: MacroKind,
    /// Each token's text and spacing.
    body: Vec<(Name, u8)>,
}

impl Preprocessor<'_, '_> {
    /// There are no inputs if the run did something that cannot be repeated from its tokens.
    pub(crate) fn tokens_and_inputs(&mut self) -> (Vec<Token>, Option<Inputs>) {
        let mut predefined = self.definitions(|_| true);
        self.macros.asked = Some(Default::default());
        self.searches.replace(Some(Vec::new()));
        let tokens = self.tokens();
        let asked = self.macros.asked.take().unwrap_or_default().into_inner();
        predefined.retain(|definition| asked.contains(&definition.name));
        (tokens, self.searches.take().map(|searches| Inputs { macros: MacroUse { asked, predefined }, searches }))
    }

    /// Whether the macros that mattered to an earlier run are as they were at its start.
    pub(crate) fn starts_as(&self, earlier: &MacroUse) -> bool {
        self.definitions(|name| earlier.asked.contains(&name)) == earlier.predefined
    }

    fn definitions(&self, matters: impl Fn(Name) -> bool) -> Vec<Definition> {
        let describe = |name| {
            let definition = self.macros.get(name)?;
            let body = definition.body.iter().map(|token| (token.text, token.flags)).collect();
            Some(Definition { name, span: definition.span, kind: definition.kind, body })
        };
        self.macros.history.iter().copied().filter(|&name| matters(name)).filter_map(describe).collect()
    }
}
