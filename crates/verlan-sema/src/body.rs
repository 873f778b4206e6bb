//! Function bodies.

use verlan_base::{Attr, Diagnostic, Span};
use verlan_syntax::ast::{self, Ident};

use crate::context::{Binding, plain};
use crate::decl::Kind;
use crate::expr::Values;
use crate::tree::{Body, ExprKind, LabelId, Mode, Signature, Stmt, StmtKind};
use crate::ty::{DeclId, Ty};
use crate::{Checker, codes};

impl<'a> Checker<'a> {
    pub fn body(&mut self, decl: DeclId) -> Option<Body<'a>> {
        self.memoised(
            decl,
            |memos| &mut memos.bodies,
            None,
            |checker| {
                let tokens = checker.function_syntax(decl)?.body?;
                Some(checker.check_body(decl, tokens))
            },
        )
    }

    /// Makes the parameters the first locals, and gives an expression for each.
    pub(crate) fn declare_params(&mut self, signature: Signature<'a>, span: Span) -> Values<'a> {
        (self.cx.result, self.cx.returns_ref) = (signature.result, signature.returns_ref);
        self.cx.handlers.extend(signature.throws.map(Some));
        let mut values = Values::new();
        for (index, param) in signature.params.iter().enumerate() {
            let is_this = signature.has_this && index == 0;
            let span = param.decl.map_or(span, |decl| self.span(decl));
            let local = self.add_local(param.name, param.ty, span);
            let is_const = param.decl.is_some_and(|decl| {
                self.has(decl, Attr::Const)
                    || param.mode == Mode::In && self.variable_syntax(decl).is_some_and(|it| it.immutable)
            });
            self.cx.locals[local].is_read_only =
                is_const || param.mode == Mode::ConstRef || is_this && param.mode == Mode::In;
            self.cx.locals[local].local.attributes = param.decl.map_or(&[], |decl| self.attributes(decl));
            self.cx.this = self.cx.this.or(is_this.then_some(local));
            self.bind(Ident { name: self.word(param.name), span }, Binding::Local(local));
            values.push(self.local_expr(local, span));
        }
        values
    }

    fn check_body(&mut self, decl: DeclId, tokens: ast::LateBody<'a>) -> Body<'a> {
        let (signature, span) = (self.signature(decl), self.span(decl));
        self.declare_params(signature, span);
        let is_constructor = matches!(self.decls[decl].kind, Kind::Constructor);
        let mut stmts = Vec::new();
        if is_constructor {
            let start = self.field_defaults(signature.result, span).unwrap_or(crate::tree::Expr {
                kind: ExprKind::Zero,
                ty: signature.result,
                span,
            });
            let this = self.add_local("this", signature.result, span);
            self.cx.this = Some(this);
            self.bind(Ident { name: self.word("this"), span }, Binding::Local(this));
            stmts.push(plain(StmtKind::Let(this, Some(self.alloc(start))), span));
        }
        let session = self.session;
        let errors = self.diagnostics().error_count();
        let block = session.parse_body(tokens, self.core.text, &mut |name| self.classify(name));
        self.cx.has_syntax_error = self.diagnostics().error_count() > errors;
        let ast::StmtKind::Block(statements) = block.kind else { return self.finish_body(&stmts) };
        let mut check_all =
            |checker: &mut Self| statements.iter().for_each(|statement| checker.statement(statement, &mut stmts));
        // In HLSL, as in C, the parameters share the body's outermost scope.
        if self.cx.rules.is_hlsl() {
            check_all(self)
        } else {
            self.scoped(check_all)
        }
        if is_constructor {
            stmts.push(plain(self.return_statement(None, span), span));
        } else if signature.result != Ty::VOID
            && signature.result != Ty::ERROR
            && errors == self.diagnostics().error_count()
            && self.can_complete(&stmts)
        {
            let end = Span { start: tokens.span.end - 1, ..tokens.span };
            self.report_missing_return(decl, end);
            // DXC's module gives zero there.
            if self.cx.rules.is_hlsl() && self.is_plain_data(signature.result) {
                let zero = crate::tree::Expr { kind: ExprKind::Zero, ty: signature.result, span: end };
                stmts.push(plain(StmtKind::Return(Some(self.alloc(zero))), end));
            }
        }
        let body = self.finish_body(&stmts);
        if errors == self.diagnostics().error_count() && !self.is_core(decl) {
            self.check_initialization(signature, body);
        }
        body
    }

    /// The type that a function with an `auto` result returns. Its errors come when the body itself is checked.
    pub(crate) fn deduce_result(&mut self, decl: DeclId, signature: Signature<'a>, tokens: ast::LateBody<'a>) -> Ty {
        let trial = |checker: &mut Self| {
            checker.declare_params(signature, tokens.span);
            checker.cx.lambda_result = Some(None);
            let body = checker.session.parse_body(tokens, checker.core.text, &mut |name| checker.classify(name));
            checker.nested(body);
            checker.cx.lambda_result.flatten().unwrap_or(Ty::VOID)
        };
        self.speculate(|checker| checker.within(decl, trial)).0
    }

    #[cold]
    fn report_missing_return(&mut self, decl: DeclId, end: Span) {
        if !self.cx.rules.is_hlsl() && !self.is_core(decl) {
            self.falls_off_end.push(decl);
        }
        let message = format!("`{}` can reach its end without returning a value", self.name(decl));
        self.report(Diagnostic::warning(codes::MISSING_RETURN, self.span(decl), message).note(end, "it ends here"));
    }

    /// Whether control can run off the end of these statements.
    pub(crate) fn can_complete(&mut self, stmts: &[Stmt<'a>]) -> bool {
        stmts.iter().all(|stmt| match stmt.kind {
            StmtKind::Return(_)
            | StmtKind::Break(_)
            | StmtKind::Continue(_)
            | StmtKind::Throw(_)
            | StmtKind::Discard
            | StmtKind::IntrinsicAsm { .. }
            | StmtKind::NoTargetCase => false,
            StmtKind::Block(label, body) => self.can_complete(body) || label.is_some_and(|label| breaks(body, label)),
            StmtKind::If { condition, then, otherwise } => match self.evaluate_number(condition) {
                Some(known) => self.can_complete(if known.is_true() { then } else { otherwise }),
                None => self.can_complete(then) || self.can_complete(otherwise),
            },
            StmtKind::Loop(it) => {
                let is_endless = it
                    .condition
                    .is_none_or(|condition| self.evaluate_number(condition).is_some_and(|known| known.is_true()));
                breaks(it.body, it.label)
                    || !is_endless && (it.tests_first || it.has_continue || self.can_complete(it.body))
            }
            StmtKind::Switch { label, cases, .. } => {
                !cases.iter().any(|case| case.is_default)
                    || cases.iter().any(|case| breaks(case.body, label))
                    || cases.last().is_none_or(|last| self.can_complete(last.body))
            }
            StmtKind::Catch { body, handler, .. } => self.can_complete(body) || self.can_complete(handler),
            StmtKind::StageSwitch(arms) => arms.iter().any(|(_, body)| self.can_complete(body)),
            _ => true,
        })
    }
}

pub(crate) fn breaks(stmts: &[Stmt<'_>], label: LabelId) -> bool {
    stmts.iter().any(|stmt| match stmt.kind {
        StmtKind::Break(target) => target == label,
        StmtKind::Block(_, body) => breaks(body, label),
        StmtKind::If { then, otherwise, .. } | StmtKind::Catch { body: then, handler: otherwise, .. } => {
            breaks(then, label) || breaks(otherwise, label)
        }
        StmtKind::Loop(it) => breaks(it.body, label),
        StmtKind::Switch { cases, .. } => cases.iter().any(|case| breaks(case.body, label)),
        _ => false,
    })
}
