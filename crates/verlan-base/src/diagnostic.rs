//! Errors and warnings as data.

use std::cell::{Cell, RefCell};
use std::fmt;

use crate::Span;

/// A stable number for a kind of diagnostic. Each crate lists its own in its `codes` module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Code(pub u16);

impl Code {
    /// A fault in the compiler itself.
    pub const INTERNAL: Code = Code(1);
    /// Valid input that this compiler does not handle.
    pub const UNSUPPORTED: Code = Code(2);
    /// The input is past one of the compiler's stated limits.
    pub const LIMIT: Code = Code(3);
}

impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "V{:04}", self.0)
    }
}

impl std::str::FromStr for Code {
    type Err = String;

    fn from_str(text: &str) -> Result<Code, String> {
        let number = text.strip_prefix(['V', 'v']).and_then(|digits| digits.parse().ok());
        number.map(Code).ok_or_else(|| format!("`{text}` is not a code such as V0114"))
    }
}

/// Whether a diagnostic stops the compile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// It does.
    Error,
    /// It does not.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if *self == Severity::Error { "error" } else { "warning" })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub span: Span,
    pub message: String,
    /// Related places. A note at [`Span::NONE`] is plain text.
    pub notes: Vec<(Span, String)>,
    pub help: Option<String>,
}

// What makes or reports a diagnostic is cold, so that the branches that lead there are moved out of the way.
impl Diagnostic {
    #[cold]
    pub fn error(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, code, span, message: message.into(), notes: Vec::new(), help: None }
    }

    #[cold]
    pub fn warning(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, span, message) }
    }

    #[must_use]
    pub fn note(mut self, span: Span, text: impl Into<String>) -> Self {
        self.notes.push((span, text.into()));
        self
    }

    #[must_use]
    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.help = Some(text.into());
        self
    }
}

/// Collects the diagnostics of one compile.
#[derive(Debug, Default)]
pub struct Diagnostics {
    list: RefCell<Vec<Diagnostic>>,
    errors: Cell<usize>,
}

impl Diagnostics {
    #[cold]
    pub fn report(&self, diagnostic: Diagnostic) {
        self.errors.set(self.errors.get() + usize::from(diagnostic.severity == Severity::Error));
        self.list.borrow_mut().push(diagnostic);
    }

    #[cold]
    pub fn error(&self, code: Code, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(code, span, message));
    }

    #[cold]
    pub fn warning(&self, code: Code, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::warning(code, span, message));
    }

    pub fn error_count(&self) -> usize {
        self.errors.get()
    }

    pub fn has_errors(&self) -> bool {
        self.errors.get() > 0
    }

    /// A point to pass to [`take_since`](Self::take_since), for work whose diagnostics may be discarded.
    pub fn mark(&self) -> usize {
        self.list.borrow().len()
    }

    /// Removes and returns what was reported after `mark`.
    pub fn take_since(&self, mark: usize) -> Vec<Diagnostic> {
        let taken = self.list.borrow_mut().split_off(mark);
        self.errors.set(self.errors.get() - taken.iter().filter(|item| item.severity == Severity::Error).count());
        taken
    }
}
