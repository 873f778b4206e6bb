//! Statements.

use verlan_base::{Code, Number, Scalar, Span};
use verlan_syntax::Name;
use verlan_syntax::ast::{self, Ident, StmtKind as Syntax};

use crate::constant::Constant;
use crate::context::{Binding, Jump, JumpKind, plain};
use crate::decl::Kind;
use crate::modifiers::Site;
use crate::tree::{Expr, ExprKind, LabelId, Loop, Stmt, StmtKind};
use crate::ty::Ty;
use crate::{Checker, codes};

/// How many copies of its body a `$for` may make.
const COMPILE_TIME_LOOP_LIMIT: i64 = 4096;

impl<'a> Checker<'a> {
    pub(crate) fn block(&mut self, statements: &'a [ast::Stmt<'a>]) -> &'a [Stmt<'a>] {
        let mut out = Vec::with_capacity(statements.len());
        self.scoped(|checker| statements.iter().for_each(|statement| checker.statement(statement, &mut out)));
        self.slice(&out)
    }

    /// The body of an `if` or a loop.
    pub(crate) fn nested(&mut self, statement: &'a ast::Stmt<'a>) -> &'a [Stmt<'a>] {
        match statement.kind {
            Syntax::Block(statements) => self.block(statements),
            _ => self.block(std::slice::from_ref(statement)),
        }
    }

    pub(crate) fn statement(&mut self, syntax: &'a ast::Stmt<'a>, out: &mut Vec<Stmt<'a>>) {
        let span = syntax.span;
        if !syntax.attributes.is_empty() {
            self.check_modifiers(syntax.attributes, Site::of_statement(syntax));
        }
        let attributes = self.evaluate_attributes(syntax.attributes);
        let kind = match syntax.kind {
            Syntax::Empty => return,
            Syntax::Decls(decls) => return decls.iter().for_each(|decl| self.local_declaration(decl, out)),
            Syntax::Expr(expr) => {
                let value = self.discarded(expr);
                StmtKind::Expr(self.alloc(value))
            }
            Syntax::Block(statements) => StmtKind::Block(None, self.block(statements)),
            Syntax::If { binding: Some(name), condition, then, otherwise } => {
                self.scoped(|checker| checker.if_let(name, condition, then, otherwise))
            }
            Syntax::If { condition, then, otherwise, .. } => {
                let tested = self.cx.tested_types.len();
                let (condition, then) = (self.condition(condition), self.nested(then));
                self.cx.tested_types.truncate(tested);
                StmtKind::If {
                    condition: self.alloc(condition),
                    then,
                    otherwise: otherwise.map_or(&[], |it| self.nested(it)),
                }
            }
            Syntax::For { init, condition, step, body } => {
                let for_loop = |checker: &mut Self, out: &mut Vec<Stmt<'a>>| {
                    init.into_iter().for_each(|init| checker.statement(init, out));
                    out.push(Stmt { kind: checker.loop_statement(condition, step, body, true), attributes, span });
                };
                if self.cx.rules.leaky_for_scope {
                    return for_loop(self, out);
                }
                let mut inner = Vec::new();
                self.scoped(|checker| for_loop(checker, &mut inner));
                return out.push(plain(StmtKind::Block(None, self.slice(&inner)), span));
            }
            Syntax::DoWhile { body, condition } => self.loop_statement(Some(condition), None, body, false),
            Syntax::CompileTimeFor { variable, start, end, body } => self.compile_time_for(variable, start, end, body),
            Syntax::Switch { selector, body } => self.scoped(|checker| checker.switch(selector, body)),
            Syntax::Case(_) => {
                return self.error(codes::MISPLACED_STATEMENT, span, "a case label must be directly inside a `switch`");
            }
            Syntax::Labelled(name, inner) => {
                let (jump, body) =
                    self.jump_target(JumpKind::Labelled, Some(name.name), |checker| checker.nested(inner));
                StmtKind::Block(Some(jump.label), body)
            }
            Syntax::Break(name) => match self.find_jump(name, false, span) {
                Some(label) => StmtKind::Break(label),
                None => return,
            },
            Syntax::Continue => match self.find_jump(None, true, span) {
                Some(label) => StmtKind::Continue(label),
                None => return,
            },
            Syntax::Return(value) => self.return_statement(value, span),
            Syntax::Discard => {
                self.record(crate::capabilities::Used::Discard, span);
                StmtKind::Discard
            }
            Syntax::Defer(inner) => {
                let outer = self.cx.defer_floor.replace(self.cx.jumps.len());
                let handlers = std::mem::take(&mut self.cx.handlers);
                let body = self.nested(inner);
                (self.cx.defer_floor, self.cx.handlers) = (outer, handlers);
                StmtKind::Defer(body)
            }
            Syntax::Throw(error) => self.throw_statement(error, span),
            Syntax::Catch { body, param, handler } => self.catch_statement(body, param, handler),
            Syntax::TargetSwitch { by_stage: false, arms } => self.target_switch(arms),
            Syntax::TargetSwitch { arms, .. } => self.stage_switch(arms),
            Syntax::IntrinsicAsm { text, args } => {
                let args = self.values(args);
                StmtKind::IntrinsicAsm { text, args: self.slice(&args) }
            }
        };
        out.push(Stmt { kind, attributes, span });
    }

    /// Decides the assertion now if it can; otherwise gives a statement that lowering decides.
    pub(crate) fn static_assert(
        &mut self,
        condition: &'a ast::Expr<'a>,
        message: Option<&'a ast::Expr<'a>>,
    ) -> Option<StmtKind<'a>> {
        let condition = self.condition(condition);
        let message = match message.map(|message| self.value(message)).and_then(|message| self.evaluate(&message, &[]))
        {
            Some(Constant::String(text)) => text,
            _ => "the condition is false",
        };
        // In a Slang function an assertion counts only where it is reached.
        let is_conditional = !self.cx.rules.is_hlsl() && self.function_syntax(self.cx.decl).is_some();
        match self.evaluate_number(&condition) {
            Some(known) if known.is_true() => None,
            Some(_) if !is_conditional => {
                self.error(codes::STATIC_ASSERT, condition.span, format!("static assertion failed: {message}"));
                None
            }
            _ => Some(StmtKind::StaticAssert { condition: self.alloc(condition), message }),
        }
    }

    fn if_let(
        &mut self,
        name: Ident,
        value: &'a ast::Expr<'a>,
        then: &'a ast::Stmt<'a>,
        otherwise: Option<&'a ast::Stmt<'a>>,
    ) -> StmtKind<'a> {
        let (value, span) = (self.value(value), value.span);
        let payload = self.optional_payload(value.ty).unwrap_or_else(|| match value.ty {
            Ty::ERROR => Ty::ERROR,
            other => {
                self.fail(
                    codes::TYPE_MISMATCH,
                    span,
                    format!("`if let` needs an `Optional`, not `{}`", self.type_name(other)),
                )
                .ty
            }
        });
        let holder = self.add_local("", value.ty, span);
        let optional = self.local_expr(holder, span);
        let then = self.scoped(|checker| {
            let local = checker.add_local(checker.text(name.name), payload, name.span);
            checker.cx.locals[local].is_read_only = true;
            checker.bind(name, Binding::Local(local));
            let content = Expr { kind: ExprKind::Field(checker.alloc(optional), 0), ty: payload, span };
            [
                plain(StmtKind::Let(local, Some(checker.alloc(content))), span),
                plain(StmtKind::Block(None, checker.nested(then)), span),
            ]
        });
        let test = StmtKind::If {
            condition: self.alloc(self.has_value(optional)),
            then: self.slice(&then),
            otherwise: otherwise.map_or(&[], |it| self.nested(it)),
        };
        StmtKind::Block(
            None,
            self.slice(&[plain(StmtKind::Let(holder, Some(self.alloc(value))), span), plain(test, span)]),
        )
    }

    pub(crate) fn jump_target<T>(
        &mut self,
        kind: JumpKind,
        name: Option<Name>,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> (Jump, T) {
        let label = LabelId(self.cx.label_count);
        self.cx.label_count += 1;
        self.cx.jumps.push(Jump { label, name, kind, has_continue: false });
        let result = inside(self);
        (self.cx.jumps.pop().expect("pushed above"), result)
    }

    fn find_jump(&mut self, name: Option<Ident>, is_continue: bool, span: Span) -> Option<LabelId> {
        let position = self.cx.jumps.iter().rposition(|jump| match name {
            Some(name) => jump.name == Some(name.name),
            None => jump.kind == JumpKind::Loop || jump.kind == JumpKind::Switch && !is_continue,
        });
        let message = match position {
            Some(position) if position >= self.cx.defer_floor.unwrap_or(0) => {
                self.cx.jumps[position].has_continue |= is_continue;
                return Some(self.cx.jumps[position].label);
            }
            Some(_) => "control cannot leave a `defer`",
            None if name.is_some() => "no enclosing statement has this label",
            None if is_continue => "`continue` must be inside a loop",
            None => "`break` must be inside a loop or a `switch`",
        };
        self.error(codes::MISPLACED_STATEMENT, span, message);
        None
    }

    fn loop_statement(
        &mut self,
        condition: Option<&'a ast::Expr<'a>>,
        step: Option<&'a ast::Expr<'a>>,
        body: &'a ast::Stmt<'a>,
        tests_first: bool,
    ) -> StmtKind<'a> {
        let condition = condition.map(|condition| self.condition(condition)).map(|condition| self.alloc(condition));
        let step = step.map(|step| self.discarded(step)).map(|step| self.alloc(step));
        let (jump, body) = self.jump_target(JumpKind::Loop, None, |checker| checker.nested(body));
        StmtKind::Loop(self.alloc(Loop {
            label: jump.label,
            condition,
            tests_first,
            body,
            step,
            has_continue: jump.has_continue,
        }))
    }

    fn compile_time_for(
        &mut self,
        variable: Ident,
        start: Option<&'a ast::Expr<'a>>,
        end: &'a ast::Expr<'a>,
        body: &'a ast::Stmt<'a>,
    ) -> StmtKind<'a> {
        let [first, last] = [start, Some(end)].map(|bound| {
            bound.map_or(Some(0), |bound| {
                let term = self.term(bound);
                self.as_int(term)
            })
        });
        let Some(range) = first
            .zip(last)
            .map(|(first, last)| first..last)
            .filter(|range| range.end.saturating_sub(range.start) <= COMPILE_TIME_LOOP_LIMIT)
        else {
            self.error(
                Code::LIMIT,
                end.span,
                format!("`$for` needs a known range of at most {COMPILE_TIME_LOOP_LIMIT}"),
            );
            return StmtKind::Block(None, &[]);
        };
        let mut out = Vec::new();
        for index in range {
            self.scoped(|checker| {
                let value = checker.alloc(Expr {
                    kind: ExprKind::Number(Number::from_int(Scalar::I32, index.into())),
                    ty: Ty::INT,
                    span: variable.span,
                });
                let local = checker.add_local(checker.text(variable.name), Ty::INT, variable.span);
                (checker.cx.locals[local].is_read_only, checker.cx.locals[local].value) = (true, Some(value));
                checker.bind(variable, Binding::Local(local));
                out.extend([
                    plain(StmtKind::Let(local, Some(value)), variable.span),
                    plain(StmtKind::Block(None, checker.nested(body)), body.span),
                ]);
            });
        }
        StmtKind::Block(None, self.slice(&out))
    }

    pub(crate) fn return_statement(&mut self, value: Option<&'a ast::Expr<'a>>, span: Span) -> StmtKind<'a> {
        if self.cx.defer_floor.is_some() {
            self.error(codes::MISPLACED_STATEMENT, span, "control cannot leave a `defer`");
        }
        if self.cx.lambda_result.is_some() {
            return self.lambda_return(value, span);
        }
        let constructed = self.cx.this.filter(|_| matches!(self.decls[self.cx.decl].kind, Kind::Constructor));
        let value = match (value.map(|value| self.value(value)), constructed) {
            (None, Some(this)) => self.local_expr(this, span),
            (None, None) if matches!(self.cx.result, Ty::VOID | Ty::ERROR) => return StmtKind::Return(None),
            (None, None) => self.fail(
                codes::TYPE_MISMATCH,
                span,
                format!("this function must return a `{}`", self.type_name(self.cx.result)),
            ),
            (Some(value), _) if value.ty == Ty::VOID && self.cx.result == Ty::VOID => {
                return StmtKind::Block(
                    None,
                    self.slice(&[plain(StmtKind::Expr(self.alloc(value)), span), plain(StmtKind::Return(None), span)]),
                );
            }
            (Some(value), _) if self.cx.returns_ref && (value.ty != self.cx.result || !self.is_place(&value)) => self
                .fail(
                    codes::TYPE_MISMATCH,
                    value.span,
                    format!("a reference must name a variable of type `{}`", self.type_name(self.cx.result)),
                ),
            (Some(value), _) => self.coerce(value, self.cx.result),
        };
        StmtKind::Return(Some(self.alloc(value)))
    }
}
