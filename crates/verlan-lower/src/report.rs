//! Errors, placed in the user's code even where the fault shows in the core library.

use verlan_base::{Code, Diagnostic, Span};

use crate::Lowering;

/// How deep types, initialisers and functions that return references may lie inside one another.
const MAX_NESTING: u32 = 256;
/// How many calls of a chain an error shows.
const MAX_CALL_NOTES: usize = 16;

/// An error has been reported.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reported;

pub(crate) type Lowered<T> = Result<T, Reported>;

impl Lowering<'_, '_> {
    /// Reports an error at what is being lowered, with the calls in the user's code that led to it.
    #[cold]
    pub(crate) fn fail<T>(&self, code: Code, message: impl Into<String>) -> Lowered<T> {
        let mut diagnostic = Diagnostic::error(code, self.user_span(), message);
        let calls = self.instances.calls_leading_to(self.frame.id).filter(|(_, origin)| origin.span.is_user());
        for (callee, origin) in calls.take(MAX_CALL_NOTES) {
            let Some(caller) = origin.caller else { break };
            let (callee, caller) = (&self.module.functions[callee].name, &self.module.functions[caller].name);
            diagnostic = diagnostic.note(origin.span, format!("`{callee}` is called from `{caller}`"));
        }
        self.diagnostics.report(diagnostic);
        Err(Reported)
    }

    /// The innermost place in the user's code that led to what is being lowered.
    pub(crate) fn user_span(&self) -> Span {
        let here = self.frame.builder.span;
        let calls = self.instances.calls_leading_to(self.frame.id).map(|(_, origin)| origin.span);
        std::iter::once(here).chain(calls).find(|span| span.is_user()).unwrap_or(here)
    }

    /// Runs work that may recurse, within the limit on nesting.
    pub(crate) fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        if self.nesting == MAX_NESTING {
            return self.fail(Code::LIMIT, format!("types or initialisers are nested more than {MAX_NESTING} deep"));
        }
        self.nesting += 1;
        let result = work(self);
        self.nesting -= 1;
        result
    }

    /// Asks the checker for something that it may check only now.
    pub(crate) fn checked<T>(&mut self, ask: impl FnOnce(&mut Self) -> T) -> Lowered<T> {
        let before = self.diagnostics.error_count();
        let answer = ask(self);
        if self.diagnostics.error_count() > before { Err(Reported) } else { Ok(answer) }
    }

    /// For an `Error` node or type, which the checker must have reported.
    pub(crate) fn fail_again<T>(&self) -> Lowered<T> {
        if self.diagnostics.has_errors() { Err(Reported) } else { self.fail(Code::INTERNAL, "this was not checked") }
    }
}
