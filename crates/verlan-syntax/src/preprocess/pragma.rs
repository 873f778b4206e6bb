//! `#pragma`. Those meant for other tools are ignored, as C requires.

use verlan_base::options::MatrixOrder;

use super::Preprocessor;
use super::include::Skip;
use crate::{Token, codes};

impl Preprocessor<'_, '_> {
    pub(super) fn pragma(&mut self, tokens: &[Token]) {
        let words: Vec<_> = tokens.iter().map(|&token| self.text(token)).collect();
        let macro_named = |quoted: &str| self.session.names.intern(quoted.trim_matches('"'));
        match words[..] {
            ["once", ..] => {
                self.skips.insert(self.current.file, Skip::Always);
                return;
            }
            ["push_macro", "(", name, ")"] => {
                let name = macro_named(name);
                return self.pushed_macros.entry(name).or_default().push(self.macros.get(name));
            }
            ["pop_macro", "(", name, ")"] => {
                let name = macro_named(name);
                if let Some(definition) = self.pushed_macros.get_mut(&name).and_then(Vec::pop) {
                    self.macros.set(name, definition);
                }
                return;
            }
            ["pack_matrix", "(", "row_major", ")", ..] => self.pack_matrix = Some(MatrixOrder::RowMajor),
            ["pack_matrix", "(", "column_major", ")", ..] => self.pack_matrix = Some(MatrixOrder::ColumnMajor),
            ["pack_matrix", ..] => {
                let message = "expected `pack_matrix(row_major)` or `pack_matrix(column_major)`; this is ignored";
                self.session.diagnostics.warning(codes::BAD_PRAGMA, tokens[0].span, message);
            }
            _ => {}
        }
        let text = self.spell(tokens);
        if let Some(kept) = &mut self.kept_pragmas {
            kept.push(text);
        }
    }
}
