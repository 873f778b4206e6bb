//! From the diagnostics that the steps report to those that the user sees.

use std::collections::HashSet;

use verlan_base::Span;
use verlan_syntax::{Session, SourceFile, Sources};

use crate::{Code, Convention, Diagnostic, Location, Note, Severity, codes};

/// Of errors, and again of warnings.
const MOST_SHOWN: usize = 50;
/// Of the notes on one diagnostic, and again of the includes that led to it.
const MOST_NOTES: usize = 16;
/// Of the macros that the place of a diagnostic comes from.
const MOST_MACROS: usize = 4;

/// What becomes of each warning.
#[derive(Clone, Debug, Default)]
pub struct WarningPolicy {
    /// Dropped, even if also denied.
    pub allowed: WarningSet,
    /// Made errors.
    pub denied: WarningSet,
}

/// Some of the warnings.
#[derive(Clone, Debug, Default)]
pub struct WarningSet {
    /// Every one.
    pub all: bool,
    /// Those with these codes.
    pub codes: Vec<Code>,
}

impl WarningPolicy {
    /// `dxc -WX` accepts a read of an unset variable, so a build that denies every warning by its rules must go on working.
    fn denies(&self, code: Code, convention: Convention) -> bool {
        let is_unknown_to_peer = convention == Convention::Dxc && code == verlan_sema::codes::UNINITIALIZED;
        self.denied.codes.contains(&code) || self.denied.all && !is_unknown_to_peer
    }
}

impl WarningSet {
    fn contains(&self, code: Code) -> bool {
        self.all || self.codes.contains(&code)
    }
}

/// Takes the session's diagnostics, drops repeats, applies the policy, and works out the places.
pub(crate) fn collect(session: &Session, policy: &WarningPolicy) -> Vec<Diagnostic> {
    let reported = session.diagnostics.take_since(0);
    if reported.is_empty() {
        return Vec::new();
    }
    let core = SourceFile::new("<core library>".into(), verlan_core::LIBRARY.text, 0, Span::NONE);
    let places = Places { session, sources: &session.sources(), core };
    let mut seen = HashSet::new();
    let (mut shown, mut errors, mut warnings) = (Vec::new(), 0, 0);
    for diagnostic in reported.iter().filter(|item| seen.insert((item.code, item.span, &item.message))) {
        let (code, span) = (diagnostic.code, diagnostic.span);
        let severity = match diagnostic.severity {
            Severity::Error => Severity::Error,
            Severity::Warning if policy.allowed.contains(code) => continue,
            Severity::Warning => match places.sources.warning_severity(code, span) {
                None => continue,
                Some(_) if policy.denies(code, session.options.convention) => Severity::Error,
                Some(severity) => severity,
            },
        };
        let count = if severity == Severity::Error { &mut errors } else { &mut warnings };
        *count += 1;
        if *count <= MOST_SHOWN {
            shown.push(Diagnostic { severity, ..places.resolve(diagnostic) });
        }
    }
    for (count, severity) in [(errors, Severity::Error), (warnings, Severity::Warning)] {
        if count > MOST_SHOWN {
            let message = format!("{} more {severity}s are not shown: the limit is {MOST_SHOWN}", count - MOST_SHOWN);
            shown.push(Diagnostic { severity, ..Diagnostic::error(codes::TOO_MANY, message) });
        }
    }
    shown
}

struct Places<'s, 'a> {
    session: &'s Session<'a>,
    sources: &'s Sources<'a>,
    core: SourceFile<'a>,
}

impl Places<'_, '_> {
    fn resolve(&self, diagnostic: &verlan_base::Diagnostic) -> Diagnostic {
        let note = |span, message| Note { message, location: self.locate(span) };
        let mut notes: Vec<_> =
            diagnostic.notes.iter().take(MOST_NOTES).map(|(span, text)| note(*span, text.clone())).collect();
        let mut seen = HashSet::new();
        let macros = self.sources.expansions_at(diagnostic.span).filter(|expansion| seen.insert(expansion.name));
        for (index, expansion) in macros.take(MOST_MACROS).enumerate() {
            let (link, name) =
                (if index == 0 { "this comes from" } else { "and from" }, self.session.names.text(expansion.name));
            notes.push(note(expansion.defined_at, format!("{link} the macro `{name}`")));
        }
        let includer = |&span: &Span| Some(self.sources.file(self.sources.file_at(span)?).included_at);
        let includes = std::iter::successors(includer(&diagnostic.span), includer).take(MOST_NOTES);
        for location in includes.map_while(|span| self.locate(span)) {
            notes.push(Note {
                message: format!("included from {}:{}", location.path.display(), location.line),
                location: None,
            });
        }
        let verlan_base::Diagnostic { severity, code, span, message, help, .. } = diagnostic.clone();
        Diagnostic { severity, code, message, location: self.locate(span), notes, help }
    }

    fn locate(&self, span: Span) -> Option<Location> {
        let file = self.sources.file_at(span).map_or(&self.core, |file| self.sources.file(file));
        if span == Span::NONE || span.start > file.end() {
            return None;
        }
        let (line_text, start) = file.line_at(span.start);
        let end = line_text.floor_char_boundary(start + span.end.saturating_sub(span.start) as usize);
        let place = file.locate(span.start);
        let column = line_text[..start].chars().count() as u32 + 1;
        Some(Location {
            path: place.path.to_owned(),
            line: place.line,
            column,
            line_text: line_text.to_owned(),
            range: start..end,
        })
    }
}
