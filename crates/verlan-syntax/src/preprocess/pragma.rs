//! `#pragma`. Those meant for other tools are ignored, as C requires.

use verlan_base::options::MatrixOrder;
use verlan_base::{Code, Severity, Span};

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
            ["warning", "(", "push", ..] | ["dxc" | "clang", "diagnostic", "push"] => {
                self.pushed_warning_rules.push(self.warning_rules)
            }
            ["warning", "(", "pop", ")"] | ["dxc" | "clang", "diagnostic", "pop"] => {
                self.end_warning_region();
                self.warning_rules = self.pushed_warning_rules.pop().unwrap_or(self.warning_rules);
            }
            ["warning", "(", ref clauses @ .., ")"] => {
                for clause in clauses.split(|&word| word == ";") {
                    if let [action, ":", names @ ..] = clause {
                        names.iter().for_each(|name| self.add_warning_rule(action, name));
                    }
                }
            }
            ["dxc" | "clang", "diagnostic", action, flag] => {
                self.add_warning_rule(action, flag.trim_matches('"').trim_start_matches("-W"))
            }
            _ => {}
        }
        let text = self.spell(tokens);
        if let Some(kept) = &mut self.kept_pragmas {
            kept.push(text);
        }
    }

    fn add_warning_rule(&mut self, action: &str, name: &str) {
        let Some(code) = Code::of_warning(name) else { return };
        let severity = match action {
            "disable" | "ignored" | "suppress" => None,
            "error" | "fatal" => Some(Severity::Error),
            _ => Some(Severity::Warning),
        };
        let others = self.warning_rules.iter().copied().filter(|rule| rule.0 != code);
        let rules = self.session.arena().alloc_slice_copy(&others.chain([(code, severity)]).collect::<Vec<_>>());
        if action == "suppress" {
            let mut ahead = self.current.lexer;
            let start = ahead.next().span.start;
            ahead.skip_line();
            // It is found before the region around it, which is recorded later.
            self.session.sources.borrow_mut().warning_regions.push((Span { start, end: ahead.offset() }, rules));
        } else {
            self.end_warning_region();
            self.warning_rules = rules;
        }
    }

    /// Records the rules for the text read since the last change of rules or of file.
    pub(super) fn end_warning_region(&mut self) {
        let end = self.current.lexer.offset();
        let start = std::mem::replace(&mut self.current.region_start, end);
        if !self.warning_rules.is_empty() {
            self.session.sources.borrow_mut().warning_regions.push((Span { start, end }, self.warning_rules));
        }
    }
}
