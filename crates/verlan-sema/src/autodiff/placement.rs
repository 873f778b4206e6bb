//! Where the words about derivatives may stand.

use verlan_base::{Attr, Diagnostic, Span};

use super::Direction;
use crate::decl::Kind;
use crate::tree::{Expr, ExprKind};
use crate::ty::DeclId;
use crate::{Checker, codes};

impl<'a> Checker<'a> {
    pub(super) fn check_no_diff(&mut self, value: &Expr<'a>) {
        use ExprKind::*;
        let function = self.cx.decl;
        let (message, help) = match value.kind {
            Local(_) | Variable(_) | Field(..) | Unary(..) | Binary(..) => {
                ("`no_diff` is only for a call or a subscript", "write `detach(..)`")
            }
            _ if self.is_function(function) && !self.is_differentiable(function, Direction::Forward) => (
                "`no_diff` is only for a differentiable function",
                "remove it, or mark the function `[Differentiable]`",
            ),
            _ => return,
        };
        self.report(Diagnostic::error(codes::NOT_DIFFERENTIABLE, value.span, message).help(help));
    }

    pub(super) fn check_requirement_attributes(&mut self, function: DeclId) {
        let mut owners = self.ancestors(function).map(|owner| self.decls[owner].kind);
        let is_requirement = owners.any(|kind| matches!(kind, Kind::Interface));
        let (attr, message) = match is_requirement {
            true => (Attr::TreatAsDifferentiable, "`[TreatAsDifferentiable]` is not for a requirement of an interface"),
            false => (Attr::MaybeDifferentiable, "`[MaybeDifferentiable]` is only for a requirement of an interface"),
        };
        if let Some(modifier) = self.modifier(function, attr) {
            self.error(codes::INVALID_ATTRIBUTE, modifier.span, message);
        }
    }

    /// Whoever can call a public function must be able to reach the derivative that it names.
    pub(super) fn check_derivative_is_exported(&mut self, function: DeclId, derivative: DeclId, span: Span) {
        let mut reached = vec![self.decls[function].module];
        let mut next = 0;
        while let Some(&module) = reached.get(next) {
            let new: Vec<_> = self.modules[module].reexports.iter().filter(|it| !reached.contains(it)).collect();
            reached.extend(new);
            next += 1;
        }
        if self.has(function, Attr::Public)
            && !self.is_core(derivative)
            && !reached.contains(&self.decls[derivative].module)
        {
            let message = format!(
                "`{}` is public, but its derivative is in a module that this one does not export",
                self.name(function)
            );
            self.report(Diagnostic::error(codes::INVALID_DERIVATIVE, span, message).help("write `__exported import`"));
        }
    }
}
