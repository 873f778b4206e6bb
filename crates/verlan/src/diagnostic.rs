//! Errors and warnings, with their places worked out.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use serde_json::json;

use crate::{Code, Severity, Style};

/// Why a compile failed. Its `Debug` form is readable too, since that is what `unwrap` and a failing `main` print.
#[derive(Clone)]
#[non_exhaustive]
pub struct Error {
    /// At least one error, and any warnings, in the order in which they were found.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that were read before the compile stopped, for a caller that watches them.
    pub dependencies: Vec<PathBuf>,
}

/// An error or a warning. It is displayed with its source line; [`render`](Self::render) has other styles.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether this stops the compile.
    pub severity: Severity,
    /// The kind of fault. Codes do not change from one version to the next; messages may.
    pub code: Code,
    /// What is wrong.
    pub message: String,
    /// Where, unless the fault is in no file.
    pub location: Option<Location>,
    /// Related facts and places.
    pub notes: Vec<Note>,
    /// What to do about it.
    pub help: Option<String>,
}

/// A fact that bears on a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Note {
    /// The fact.
    pub message: String,
    /// The place that it is about, if any.
    pub location: Option<Location>,
}

/// A stretch of one line of source.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The file, or what a `#line` directive calls it.
    pub path: PathBuf,
    /// From 1, after any `#line` directive.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// The whole line.
    pub line_text: String,
    /// The bytes of `line_text` that are meant.
    pub range: Range<usize>,
}

impl Diagnostic {
    /// An error that is in no file.
    pub fn error(code: Code, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, code, message: message.into(), location: None, notes: Vec::new(), help: None }
    }

    /// One line of JSON, as `--diagnostic-format json` prints.
    pub fn to_json(&self) -> String {
        let place = |location: &Option<Location>| {
            location.as_ref().map(|location| {
                let length = location.line_text[location.range.clone()].chars().count() as u32;
                let (file, line, column) = (location.path.to_string_lossy(), location.line, location.column);
                json!({ "file": file, "line": line, "column": column, "end_column": column + length })
            })
        };
        let notes = self.notes.iter().map(|note| json!({ "message": note.message, "location": place(&note.location) }));
        let object = json!({
            "severity": self.severity.to_string(),
            "code": self.code.to_string(),
            "message": self.message,
            "location": place(&self.location),
            "notes": notes.collect::<Vec<_>>(),
            "help": self.help,
        });
        object.to_string()
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic], dependencies: Vec::new() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.diagnostics.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "the shader did not compile\n\n{self}")
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.render(Style::Plain))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}:{}", self.path.display(), self.line, self.column)
    }
}

impl std::error::Error for Error {}
impl std::error::Error for Diagnostic {}
