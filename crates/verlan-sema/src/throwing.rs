//! `throws`, `throw`, `try` and `catch`.

use verlan_base::Span;
use verlan_syntax::ast::{self, DeclKind};

use crate::context::Binding;
use crate::decl::Kind;
use crate::tree::{Expr, StmtKind};
use crate::ty::Ty;
use crate::{Checker, codes};

impl<'a> Checker<'a> {
    pub(crate) fn throw_statement(&mut self, error: &'a ast::Expr<'a>, span: Span) -> StmtKind<'a> {
        let error = self.discarded(error);
        self.require_handler(error.ty, span);
        StmtKind::Throw(self.alloc(error))
    }

    pub(crate) fn catch_statement(
        &mut self,
        body: &'a ast::Stmt<'a>,
        param: Option<&'a ast::Decl<'a>>,
        handler: &'a ast::Stmt<'a>,
    ) -> StmtKind<'a> {
        let caught = param.map(|param| match param.kind {
            DeclKind::Variable(ast::Variable { ty: Some(ty), .. }) => (param.name, self.resolve_type(ty)),
            _ => (param.name, self.fail(codes::EXPECTED_TYPE, param.span, "what is caught needs a type").ty),
        });
        self.cx.handlers.push(caught.map(|(_, ty)| ty));
        let body = self.nested(body);
        self.cx.handlers.pop();
        self.scoped(|checker| {
            let error = caught.map(|(name, ty)| {
                let local = checker.add_local(checker.text(name.name), ty, name.span);
                checker.bind(name, Binding::Local(local));
                local
            });
            StmtKind::Catch { body, error, handler: checker.nested(handler) }
        })
    }

    pub(crate) fn try_expr(&mut self, operand: &'a ast::Expr<'a>, span: Span) -> Expr<'a> {
        let outer = self.cx.tried_calls.replace(0);
        let value = self.value(operand);
        if std::mem::replace(&mut self.cx.tried_calls, outer) == Some(0) && value.ty != Ty::ERROR {
            self.error(codes::UNHANDLED_ERROR, span, "`try` needs a call of a function that throws");
        }
        value
    }

    pub(crate) fn note_throwing_call(&mut self, error: Ty, span: Span) {
        match &mut self.cx.tried_calls {
            Some(count) => *count += 1,
            None if matches!(self.decls[self.cx.decl].kind, Kind::Synthetic) => {}
            None => return self.error(codes::UNHANDLED_ERROR, span, "this call can throw, so it needs `try`"),
        }
        self.require_handler(error, span);
    }

    fn require_handler(&mut self, error: Ty, span: Span) {
        let takes_it = |caught: &Option<Ty>| caught.is_none_or(|ty| ty == error || ty == Ty::ERROR);
        if error != Ty::ERROR && !self.cx.handlers.iter().any(takes_it) {
            let way_out = if self.cx.defer_floor.is_some() { "cannot leave a `defer`" } else { "is not in `throws`" };
            let message = format!("nothing catches this `{}`, and it {way_out}", self.type_name(error));
            self.error(codes::UNHANDLED_ERROR, span, message);
        }
    }
}
