//! Finds recursion, which no target has.

use verlan_base::{Diagnostic, IdVec, Span};
use verlan_ir::FunctionId;

use crate::{Lowering, codes};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    NotYet,
    Running,
    Done,
}

impl Lowering<'_, '_> {
    pub(crate) fn check_for_recursion(&self) {
        let functions = &self.module.functions;
        let mut visits: IdVec<FunctionId, Visit> = IdVec::filled(Visit::NotYet, functions.len());
        let mut stack = Vec::new();
        for root in functions.ids() {
            if visits[root] == Visit::NotYet {
                visits[root] = Visit::Running;
                stack.push((root, Span::NONE, functions[root].walk()));
            }
            while let Some((id, _, walk)) = stack.last_mut() {
                let insts = &functions[*id].insts;
                let Some((callee, span)) = walk.find_map(|inst| Some((insts[inst].op.callee()?, insts[inst].span)))
                else {
                    visits[*id] = Visit::Done;
                    stack.pop();
                    continue;
                };
                match visits[callee] {
                    Visit::NotYet => {
                        visits[callee] = Visit::Running;
                        stack.push((callee, span, functions[callee].walk()));
                    }
                    Visit::Running => {
                        let calls = stack.iter().rev().take_while(|entry| entry.0 != callee);
                        return self.report_recursion((callee, span), calls.map(|entry| (entry.0, entry.1)));
                    }
                    Visit::Done => {}
                }
            }
        }
    }

    /// Each call is its callee and its place; `earlier` leads from `last` back round the cycle.
    #[cold]
    fn report_recursion(&self, last: (FunctionId, Span), earlier: impl Iterator<Item = (FunctionId, Span)>) {
        let name = |id: FunctionId| &self.module.functions[id].name;
        let mut calls = std::iter::once(last).chain(earlier).filter(|(_, span)| span.is_user());
        let (callee, span) = calls.next().unwrap_or(last);
        let message = format!("`{}` calls itself, and shaders cannot recurse", name(callee));
        let mut diagnostic = Diagnostic::error(codes::RECURSION, span, message);
        for (callee, span) in calls.take(8) {
            diagnostic = diagnostic.note(span, format!("through this call of `{}`", name(callee)));
        }
        self.diagnostics.report(diagnostic);
    }
}
