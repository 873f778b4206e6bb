//! Statements.

use rustc_hash::FxHashSet;
use verlan_base::{Attr, Code, Number, Scalar, Span, Stage};
use verlan_syntax::Name;
use verlan_syntax::ast::{self, DeclKind, Ident, StmtKind as Syntax};

use crate::constant::Constant;
use crate::context::{Binding, Jump, JumpKind, plain};
use crate::decl::Kind;
use crate::optional::boolean;
use crate::tree::{Case, Expr, ExprKind, LabelId, Loop, Stmt, StmtKind, Storage, Variable};
use crate::ty::{DeclId, Ty, TyKind};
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
                let condition = self.condition(condition);
                StmtKind::If {
                    condition: self.alloc(condition),
                    then: self.nested(then),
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
            Syntax::Discard => StmtKind::Discard,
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

    fn local_declaration(&mut self, syntax: &'a ast::Decl<'a>, out: &mut Vec<Stmt<'a>>) {
        let has = |attr: Attr| syntax.modifiers.iter().any(|modifier| modifier.attr == attr);
        let is_const = has(Attr::Const) || has(Attr::Constexpr);
        match syntax.kind {
            DeclKind::Variable(variable)
                if !has(Attr::GroupShared) && (!has(Attr::Static) || is_const && variable.init.is_some()) =>
            {
                out.push(self.local_variable(syntax, variable, is_const || variable.immutable));
            }
            DeclKind::StaticAssert { condition, message } => {
                out.extend(self.static_assert(condition, message).map(|kind| plain(kind, syntax.span)))
            }
            DeclKind::Function(ast::Function { body: None, .. }) => {
                let namespace =
                    self.ancestors(self.cx.decl).find(|&scope| matches!(self.decls[scope].kind, Kind::Namespace));
                if let Some(prototype) = namespace.and_then(|namespace| self.declare(syntax, namespace, self.cx.module))
                {
                    self.bind(syntax.name, Binding::Decl(prototype));
                }
            }
            _ => {
                let Some(decl) = self.declare(syntax, self.cx.decl, self.cx.module) else { return };
                if matches!(self.decls[decl].kind, Kind::Alias | Kind::Variable)
                    && self.decls[decl].params.is_empty()
                    && self.variable_syntax(decl).is_none_or(|it| it.ty.is_some())
                {
                    // Resolved here, where local constants are in scope.
                    let ty = self.resolve_declared_type(decl);
                    self.memos.types.insert(decl, Some(ty));
                }
                if !self.is_function(decl) && !matches!(self.decls[decl].kind, Kind::Using | Kind::Extension) {
                    self.bind(syntax.name, Binding::Decl(decl));
                }
                if let DeclKind::Variable(ast::Variable { ty: Some(_), init: Some(init), .. }) = syntax.kind
                    && self.attempt(|checker| checker.within(decl, |checker| checker.value(init))).is_none()
                {
                    out.push(self.initialize_once(decl, init));
                }
                self.check_types(&[decl]);
                self.check_declaration(decl);
            }
        }
    }

    /// A static local whose value needs other locals gets it when control first passes its declaration.
    fn initialize_once(&mut self, decl: DeclId, init: &'a ast::Expr<'a>) -> Stmt<'a> {
        let (name, span) = (self.decls[decl].name, init.span);
        let done = self.add_decl(Kind::Variable, name, self.cx.decl, self.cx.module);
        let unset = self.within(done, |checker| checker.body_of_value(boolean(false, span)));
        self.memos.variables.insert(done, Some(Variable { ty: Ty::BOOL, storage: Storage::Static, order: None }));
        self.memos.initializers.extend([(done, Some(Some(unset))), (decl, Some(None))]);
        let [variable, done] = [decl, done].map(|it| self.variable_expr(self.identity_ref(it), None, span));
        let value = self.initialize(Some(variable.ty), init);
        let stores = [(variable, value), (done, boolean(true, span))].map(|(place, value)| {
            let store = Expr { kind: ExprKind::Assign(self.alloc(place), self.alloc(value)), ..place };
            plain(StmtKind::Expr(self.alloc(store)), span)
        });
        plain(StmtKind::If { condition: self.alloc(done), then: &[], otherwise: self.slice(&stores) }, span)
    }

    fn local_variable(&mut self, syntax: &'a ast::Decl<'a>, variable: ast::Variable<'a>, is_const: bool) -> Stmt<'a> {
        let span = syntax.name.span;
        let declared = variable.ty.map(|ty| self.resolve_type(ty));
        let value = match (variable.init, declared) {
            (Some(init), _) => {
                self.cx.declaring = declared.filter(|_| self.cx.rules.is_hlsl()).map(|ty| (syntax.name.name, ty));
                let value = self.initialize(declared, init);
                self.cx.declaring = None;
                Some(value)
            }
            (None, Some(ty)) if self.options().source.zero_initialize => Some(self.default_expr(ty, span)),
            (None, Some(ty)) => self.implicit_value(ty, span),
            (None, None) => Some(self.fail(codes::EXPECTED_TYPE, span, "a variable needs a type or a value")),
        };
        let mut ty = declared
            .filter(|&ty| !matches!(self.kind(ty), TyKind::Array(_, None)))
            .or(value.map(|value| value.ty))
            .unwrap_or_else(|| self.fail(codes::INVALID_TYPE, span, "a local array needs a length or a value").ty);
        if let (None, Some(value @ Expr { ty: Ty::VOID, .. })) = (declared, value) {
            return plain(StmtKind::Expr(self.alloc(value)), syntax.span);
        }
        if ty == Ty::VOID {
            ty = self.fail(codes::INVALID_TYPE, span, "a variable cannot be `void`").ty;
        }
        let value = value.map(|value| self.alloc(value));
        let local = self.add_local(self.text(syntax.name.name), ty, span);
        self.cx.locals[local].local.attributes = self.evaluate_attributes(syntax.modifiers);
        self.check_modifiers(syntax.modifiers);
        self.cx.locals[local].is_read_only = is_const;
        self.cx.locals[local].value = value.filter(|_| is_const);
        self.bind(syntax.name, Binding::Local(local));
        plain(StmtKind::Let(local, value), syntax.span)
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

    fn switch(&mut self, selector: &'a ast::Expr<'a>, body: &'a [ast::Stmt<'a>]) -> StmtKind<'a> {
        let selector = self.value(selector);
        let selector = self.typed(selector);
        let base = self.enum_base(selector.ty);
        let element = self.element_of(base);
        let selector = match self.as_scalar(element) {
            Some(scalar) if scalar.is_integer() && element == base => self.converted(selector, base),
            Some(scalar) if scalar.is_float() && !self.cx.rules.is_hlsl() => {
                self.fail(codes::TYPE_MISMATCH, selector.span, "a `switch` needs an integer or an enum")
            }
            _ => self.cast(selector, Ty::INT, selector.span),
        };
        let (jump, (preamble, cases)) =
            self.jump_target(JumpKind::Switch, None, |checker| checker.cases(selector.ty, body));
        let switch = StmtKind::Switch { label: jump.label, selector: self.alloc(selector), cases };
        if preamble.is_empty() {
            return switch;
        }
        StmtKind::Block(None, self.slice(&[&preamble[..], &[plain(switch, selector.span)]].concat()))
    }

    /// The cases, and the variables declared before the first of them.
    fn cases(&mut self, ty: Ty, body: &'a [ast::Stmt<'a>]) -> (Vec<Stmt<'a>>, &'a [Case<'a>]) {
        let is_label = |statement: &ast::Stmt<'a>| matches!(statement.kind, Syntax::Case(_));
        let (mut preamble, mut cases, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        let (mut labels, mut is_default) = (Vec::new(), false);
        for run in body.chunk_by(|a, b| is_label(a) == is_label(b)) {
            let mut stmts = Vec::new();
            for statement in run {
                let Syntax::Case(label) = statement.kind else {
                    self.statement(statement, &mut stmts);
                    continue;
                };
                let label = label.map(|label| {
                    let value = self.value(label);
                    let value = self.cast(value, ty, label.span);
                    self.to_term(value)
                });
                if !seen.insert(label) && label != Some(Ty::ERROR) {
                    self.error(codes::REDEFINITION, statement.span, "this `switch` already has this case");
                }
                is_default |= label.is_none();
                labels.extend(label);
            }
            if labels.is_empty() && !is_default {
                let declarations = stmts.iter().filter_map(|stmt| {
                    if let StmtKind::Let(local, _) = stmt.kind {
                        Some(plain(StmtKind::Let(local, None), stmt.span))
                    } else {
                        None
                    }
                });
                preamble.extend(declarations);
            } else if !is_label(&run[0]) {
                cases.push(Case { labels: self.slice(&labels), is_default, body: self.slice(&stmts) });
                (labels, is_default) = (Vec::new(), false);
            }
        }
        if is_default || !labels.is_empty() {
            cases.push(Case { labels: self.slice(&labels), is_default, body: &[] });
        }
        (preamble, self.slice(&cases))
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

    /// Only the chosen arm is checked. One that names a capability wins over one that names just the target.
    fn target_switch(&mut self, arms: &'a [ast::TargetArm<'a>]) -> StmtKind<'a> {
        let options = self.options();
        let target = options.target.name();
        // The text back ends translate the core library's inline SPIR-V.
        let is_core = arms.first().and_then(|arm| arm.labels.first()).is_some_and(|label| !label.span.is_user());
        let rank = |label: &str| match label.trim_start_matches('_') {
            "default" => Some(0),
            "spirv" if is_core && target != "spirv" && arms.len() == 1 => Some(0),
            name if name == target => Some(1),
            name if options.capabilities.iter().any(|capability| capability == name) => Some(2),
            name => {
                let (major, minor) = name.strip_prefix("spirv_").filter(|_| target == "spirv")?.split_once('_')?;
                let version: (u8, u8) = (major.parse().ok()?, minor.parse().ok()?);
                (version <= options.spirv.version).then_some(2 + version.1)
            }
        };
        let ranked = arms
            .iter()
            .rev()
            .filter_map(|arm| Some((arm.labels.iter().filter_map(|label| rank(self.text(label.name))).max()?, arm)));
        let Some((_, arm)) = ranked.max_by_key(|&(rank, _)| rank) else { return StmtKind::NoTargetCase };
        self.arm_body(arm)
    }

    fn arm_body(&mut self, arm: &'a ast::TargetArm<'a>) -> StmtKind<'a> {
        let (jump, body) = self.jump_target(JumpKind::Switch, None, |checker| checker.block(arm.body));
        StmtKind::Block(crate::body::breaks(body, jump.label).then_some(jump.label), body)
    }

    fn stage_switch(&mut self, arms: &'a [ast::TargetArm<'a>]) -> StmtKind<'a> {
        let mut checked: Vec<(&'a [Stage], &'a [Stmt<'a>])> = Vec::new();
        for arm in arms {
            let is_default = arm.labels.iter().any(|label| self.text(label.name) == "default");
            let stages: Vec<Stage> = arm
                .labels
                .iter()
                .filter(|_| !is_default)
                .filter_map(|label| self.stage_named(self.text(label.name), label.span))
                .collect();
            let body = plain(self.arm_body(arm), arm.labels.first().map_or(Span::NONE, |label| label.span));
            checked.push((self.slice(&stages), self.slice(&[body])));
        }
        checked.sort_by_key(|(stages, _)| stages.is_empty());
        StmtKind::StageSwitch(self.slice(&checked))
    }
}
