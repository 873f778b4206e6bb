//! Statements.

use verlan_base::Span;

use super::declaration::{Place, Start};
use super::declarator::ParameterPlace;
use super::{Attempt, Failed, List, Parsed, Parser};
use crate::ast::{Decl, DeclKind, Expr, ExprKind, Ident, NameKind, Stmt, StmtKind, TargetArm};
use crate::{Name, Token, codes, words};

impl<'a> Parser<'_, 'a> {
    fn stmt(&self, kind: StmtKind<'a>, start: Span) -> Stmt<'a> {
        Stmt { kind, attributes: &[], span: self.since(start) }
    }

    /// Stands for a statement that had an error, so that the checker knows the body to be incomplete.
    pub(super) fn failed_statement(&self, span: Span) -> Stmt<'a> {
        Stmt { kind: StmtKind::Expr(self.alloc(Expr { kind: ExprKind::Error, span })), attributes: &[], span }
    }

    pub(super) fn block(&mut self) -> Parsed<Stmt<'a>> {
        let start = self.peek().span;
        let statements = self.braced_statements()?;
        Ok(self.stmt(StmtKind::Block(statements), start))
    }

    fn braced_statements(&mut self) -> Parsed<&'a [Stmt<'a>]> {
        self.expect(words::OPEN_BRACE)?;
        let statements = self.statements_until(&[words::CLOSE_BRACE])?;
        self.expect(words::CLOSE_BRACE)?;
        Ok(statements)
    }

    fn statements_until(&mut self, ends: &[Name]) -> Parsed<&'a [Stmt<'a>]> {
        self.scoped(|parser| {
            let mut statements = List::new();
            while !parser.peek().is_end() && !ends.contains(&parser.peek().text) {
                let (position, span) = (parser.position, parser.peek().span);
                match parser.statement() {
                    Ok(statement) => statements.push(statement),
                    Err(failed) if parser.attempting => return Err(failed),
                    Err(Failed) => {
                        parser.recover(position);
                        statements.push(parser.failed_statement(span));
                    }
                }
            }
            Ok(parser.slice(&statements))
        })
    }

    fn inner_statement(&mut self) -> Parsed<&'a Stmt<'a>> {
        let statement = if self.at(words::OPEN_BRACE) { self.block() } else { self.scoped(Self::statement) }?;
        Ok(self.alloc(statement))
    }

    fn statement(&mut self) -> Parsed<Stmt<'a>> {
        self.bracketed(false, |parser| {
            let mut start = Start::at(parser.peek().span);
            parser.attributes(&mut start.modifiers)?;
            let span = start.span;
            let kind = match parser.keyword_statement()? {
                Some(kind) => kind,
                None if parser.at_declaration() => {
                    return parser.local_declaration(&mut start).map(|kind| parser.stmt(kind, span));
                }
                None => parser.expression_statement()?,
            };
            Ok(Stmt { attributes: parser.slice(&start.modifiers), ..parser.stmt(kind, span) })
        })
    }

    fn expression_statement(&mut self) -> Parsed<StmtKind<'a>> {
        let value = self.boxed_expression()?;
        self.ended(StmtKind::Expr(value))
    }

    fn local_declaration(&mut self, start: &mut Start<'a>) -> Parsed<StmtKind<'a>> {
        let (mut decls, position) = (List::new(), self.position);
        if let Err(failed) = self.declaration(Place::Local, start, &mut decls) {
            if decls.is_empty() || self.attempting {
                return Err(failed);
            }
            self.recover(position);
        }
        Ok(StmtKind::Decls(self.slice(&decls)))
    }

    fn at_declaration(&mut self) -> bool {
        let (first, second) = (self.peek(), self.ahead(1));
        if self.declaration_keyword().is_some() || self.at_type_word() {
            return true;
        }
        let is_operator = matches!(
            first.text,
            words::TRY | words::NO_DIFF | words::EACH | words::EXPAND | words::SIZEOF | words::NEW
        );
        if !(Self::is_name(first) || first.text == words::SCOPE) || is_operator && first.text != words::NO_DIFF {
            return false;
        }
        if !is_operator && self.peek_keyword().is_some() {
            return true;
        }
        if !is_operator && first.is_word() && second.is_word() {
            return !(self.is_slang() && matches!(second.text, words::IS | words::AS) && self.ahead(2).is_word());
        }
        let may_go_on =
            matches!(second.text, words::DOT | words::SCOPE | words::LESS | words::OPEN_BRACKET | words::STAR);
        // In Slang the type of a value can be named through it: `shape.Element x`.
        let is_value = self.is_local_value(first.text)
            && !(self.is_slang() && second.text == words::DOT && self.ahead(3).is_word());
        if !(may_go_on || second.is_word() || self.is_type_operator(first.text)) || is_value {
            return false;
        }
        let start = self.position;
        let found = self.attempt(Attempt::Declaration, |parser| {
            while parser.keyword(&mut List::new())? {}
            let ty = parser.plain_type()?;
            if parser.at_declarator_of(&ty) { Ok(()) } else { Err(Failed) }
        });
        if !self.stopped {
            self.position = start;
        }
        found.is_some()
    }

    /// Whether what was read as a type is followed by the name that it declares.
    fn at_declarator_of(&mut self, ty: &Expr<'a>) -> bool {
        let (name, after) = (self.peek(), self.ahead(1));
        Self::is_name(name)
            && match ty.kind {
                // Or a product.
                ExprKind::PointerTo(left) => match self.type_kind(left) {
                    NameKind::Unknown => matches!(after.text, words::ASSIGN | words::SEMICOLON),
                    kind => kind == NameKind::Type,
                },
                _ if matches!(name.text, words::IS | words::AS) && after.is_word() => false,
                // Or a statement that lacks its `;`.
                _ => !(name.has(Token::STARTS_LINE) && self.type_kind(ty) == NameKind::Value),
            }
    }

    fn boxed_expression(&mut self) -> Parsed<&'a Expr<'a>> {
        self.expression().map(|value| self.alloc(value))
    }

    fn expression_unless(&mut self, end: Name) -> Parsed<Option<&'a Expr<'a>>> {
        if self.at(end) { Ok(None) } else { self.boxed_expression().map(Some) }
    }

    fn ended(&mut self, kind: StmtKind<'a>) -> Parsed<StmtKind<'a>> {
        self.expect_semicolon()?;
        Ok(kind)
    }

    fn keyword_statement(&mut self) -> Parsed<Option<StmtKind<'a>>> {
        let (token, next) = (self.peek(), self.ahead(1));
        if token.text == words::OPEN_BRACE {
            return Ok(Some(StmtKind::Block(self.braced_statements()?)));
        }
        let is_slang_keyword = self.is_slang() && !self.is_local_value(token.text);
        self.position += usize::from(!token.is_end());
        let kind = match token.text {
            words::SEMICOLON => Ok(StmtKind::Empty),
            words::IF => self.scoped(|parser| parser.if_chain(token.span)),
            words::FOR => self.for_statement(),
            words::WHILE => self.scoped(|parser| parser.while_statement(token.span)),
            words::DO => self.do_statement(token.span),
            words::SWITCH => self.scoped(|parser| {
                let (declaration, selector) = parser.condition()?;
                let switch = StmtKind::Switch { selector, body: parser.switch_body()? };
                Ok(parser.after_declaration(declaration, switch, token.span))
            }),
            words::CASE => {
                let value = self.conditional()?;
                self.expect(words::COLON).map(|()| StmtKind::Case(Some(self.alloc(value))))
            }
            words::DEFAULT => self.expect(words::COLON).map(|()| StmtKind::Case(None)),
            words::BREAK => {
                let has_label = self.is_slang() && next.is_word() && self.ahead(1).text == words::SEMICOLON;
                let label = if has_label { Some(self.ident()?) } else { None };
                self.ended(StmtKind::Break(label))
            }
            words::CONTINUE => self.ended(StmtKind::Continue),
            words::DISCARD => self.ended(StmtKind::Discard),
            words::RETURN => {
                self.expression_unless(words::SEMICOLON).and_then(|value| self.ended(StmtKind::Return(value)))
            }
            words::DEFER if is_slang_keyword => self.inner_statement().map(StmtKind::Defer),
            words::THROW if is_slang_keyword => {
                self.boxed_expression().and_then(|value| self.ended(StmtKind::Throw(value)))
            }
            words::TARGET_SWITCH | words::STAGE_SWITCH => self.target_switch(token.text == words::STAGE_SWITCH),
            words::INTRINSIC_ASM => self.intrinsic_asm(),
            words::DOLLAR if next.text == words::FOR => self.scoped(Self::compile_time_for),
            name if next.text == words::COLON && Self::is_name(token) => {
                self.position += 1;
                Ok(StmtKind::Labelled(
                    Ident { name, span: token.span },
                    self.statement().map(|inner| self.alloc(inner))?,
                ))
            }
            words::ELSE => Err(self.error(codes::UNEXPECTED_TOKEN, token.span, "this `else` follows no `if`")),
            _ => {
                self.position -= usize::from(!token.is_end());
                return Ok(None);
            }
        };
        kind.map(Some)
    }

    /// As in C, HLSL's labels may stand in inner blocks, and one labelled statement needs no braces.
    fn switch_body(&mut self) -> Parsed<&'a [Stmt<'a>]> {
        if self.is_slang() {
            return self.braced_statements();
        }
        let mut body = List::new();
        while self.at(words::CASE) || self.at(words::DEFAULT) {
            body.push(self.statement()?);
        }
        if body.is_empty() {
            self.braced_statements()?.iter().for_each(|statement| open_labelled_blocks(statement, &mut body));
        } else {
            body.push(self.statement()?);
        }
        Ok(self.slice(&body))
    }

    /// `(value)`, or `(T x = value)` as the declaration and a use of `x`.
    fn condition(&mut self) -> Parsed<(Option<Decl<'a>>, &'a Expr<'a>)> {
        self.expect(words::OPEN_PAREN)?;
        let mut declaration = None;
        let value = if self.at_declaration() {
            let decl = self.parameter(ParameterPlace::Function)?;
            if !matches!(decl.kind, DeclKind::Variable(variable) if variable.init.is_some()) {
                return self.expected("`=`");
            }
            self.declare_decl(declaration.insert(decl));
            Self::use_of(decl.name)
        } else {
            self.expression()?
        };
        self.expect(words::CLOSE_PAREN)?;
        Ok((declaration, self.alloc(value)))
    }

    fn declared(&self, decl: Decl<'a>) -> Stmt<'a> {
        Stmt { kind: StmtKind::Decls(self.slice(&[decl])), attributes: &[], span: decl.span }
    }

    fn after_declaration(&self, declaration: Option<Decl<'a>>, kind: StmtKind<'a>, start: Span) -> StmtKind<'a> {
        declaration.map_or(kind, |decl| StmtKind::Block(self.slice(&[self.declared(decl), self.stmt(kind, start)])))
    }

    /// An `if` and each `else if` after it, read by a loop since real chains are longer than the limit on nesting.
    fn if_chain(&mut self, mut start: Span) -> Parsed<StmtKind<'a>> {
        let mut links = List::new();
        let mut otherwise = loop {
            self.deepen()?;
            let mut binding = None;
            let (declaration, condition) =
                if self.is_slang() && self.ahead(1).text == words::LET && self.eat(words::OPEN_PAREN) {
                    self.position += 1;
                    let name = self.ident()?;
                    self.expect(words::ASSIGN)?;
                    let value = self.boxed_expression()?;
                    self.expect(words::CLOSE_PAREN)?;
                    self.declare(binding.insert(name).name, NameKind::Value);
                    (None, value)
                } else {
                    self.condition()?
                };
            links.push((start, declaration, binding, condition, self.inner_statement()?));
            if !self.eat(words::ELSE) {
                break None;
            }
            start = self.peek().span;
            if !self.eat(words::IF) {
                break Some(self.inner_statement()?);
            }
        };
        let mut kind = StmtKind::Empty;
        for (start, declaration, binding, condition, then) in links.into_iter().rev() {
            kind = self.after_declaration(declaration, StmtKind::If { binding, condition, then, otherwise }, start);
            otherwise = Some(self.alloc(self.stmt(kind, start)));
        }
        Ok(kind)
    }

    fn for_statement(&mut self) -> Parsed<StmtKind<'a>> {
        self.scoped(|parser| {
            parser.expect(words::OPEN_PAREN)?;
            let mut start = Start::at(parser.peek().span);
            let span = start.span;
            parser.attributes(&mut start.modifiers)?;
            let init = match parser.eat(words::SEMICOLON) {
                true => None,
                false if parser.at_declaration() => {
                    let mut decls = List::new();
                    parser.declaration(Place::Local, &mut start, &mut decls)?;
                    Some(StmtKind::Decls(parser.slice(&decls)))
                }
                false => Some(parser.expression_statement()?),
            };
            let init = init.map(|kind| parser.alloc(parser.stmt(kind, span)));
            let condition = parser.expression_unless(words::SEMICOLON)?;
            parser.expect(words::SEMICOLON)?;
            let step = parser.expression_unless(words::CLOSE_PAREN)?;
            parser.expect(words::CLOSE_PAREN)?;
            Ok(StmtKind::For { init, condition, step, body: parser.inner_statement()? })
        })
    }

    fn while_statement(&mut self, start: Span) -> Parsed<StmtKind<'a>> {
        let (declaration, condition) = self.condition()?;
        let body = self.inner_statement()?;
        if declaration.is_none() {
            return Ok(StmtKind::For { init: None, condition: Some(condition), step: None, body });
        }
        // The variable is declared afresh in each round, so the test moves into the body.
        let leave = self.alloc(self.stmt(StmtKind::Break(None), start));
        let test = StmtKind::If { binding: None, condition, then: body, otherwise: Some(leave) };
        let body = self.alloc(self.stmt(self.after_declaration(declaration, test, start), start));
        Ok(StmtKind::For { init: None, condition: None, step: None, body })
    }

    fn do_statement(&mut self, start: Span) -> Parsed<StmtKind<'a>> {
        let mut body = self.inner_statement()?;
        if !(self.is_slang() && self.at(words::CATCH)) {
            self.expect(words::WHILE)?;
            let condition = self.in_parens(Self::expression)?;
            return self.ended(StmtKind::DoWhile { body, condition });
        }
        while self.eat(words::CATCH) {
            self.deepen()?;
            let kind = self.scoped(|parser| {
                let params =
                    if parser.at(words::OPEN_PAREN) { parser.parameters(ParameterPlace::Function)? } else { &[] };
                if let Some(extra) = params.get(1) {
                    return Err(parser.error(codes::UNEXPECTED_TOKEN, extra.span, "a `catch` takes one parameter"));
                }
                params.iter().for_each(|param| parser.declare_decl(param));
                Ok(StmtKind::Catch { body, param: params.first(), handler: parser.inner_statement()? })
            })?;
            body = self.alloc(self.stmt(kind, start));
        }
        Ok(body.kind)
    }

    /// `$for (i in Range(start, end))`.
    fn compile_time_for(&mut self) -> Parsed<StmtKind<'a>> {
        self.position += 1;
        self.expect(words::OPEN_PAREN)?;
        let variable = self.ident()?;
        self.expect(words::IN)?;
        self.expect(self.session.names.intern("Range"))?;
        self.expect(words::OPEN_PAREN)?;
        let (start, end) = match self.list(words::CLOSE_PAREN, Self::assignment)? {
            [end] => (None, end),
            [start, end] => (Some(start), end),
            _ => {
                return Err(self.error(
                    codes::UNEXPECTED_TOKEN,
                    self.previous_span(),
                    "`Range` takes one or two bounds",
                ));
            }
        };
        self.expect(words::CLOSE_PAREN)?;
        self.declare(variable.name, NameKind::Value);
        Ok(StmtKind::CompileTimeFor { variable, start, end, body: self.inner_statement()? })
    }

    fn target_switch(&mut self, by_stage: bool) -> Parsed<StmtKind<'a>> {
        self.expect(words::OPEN_BRACE)?;
        let mut arms = List::new();
        while !self.eat(words::CLOSE_BRACE) {
            let mut labels = List::new();
            while self.at(words::CASE) || self.at(words::DEFAULT) {
                let keyword = self.bump();
                let is_default = keyword.text == words::DEFAULT;
                labels.push(if is_default { Ident { name: keyword.text, span: keyword.span } } else { self.ident()? });
                self.expect(words::COLON)?;
            }
            if labels.is_empty() {
                return self.expected("`case` or `default`");
            }
            let body = self.statements_until(&[words::CASE, words::DEFAULT, words::CLOSE_BRACE])?;
            arms.push(TargetArm { labels: self.slice(&labels), body });
        }
        Ok(StmtKind::TargetSwitch { by_stage, arms: self.slice(&arms) })
    }

    fn intrinsic_asm(&mut self) -> Parsed<StmtKind<'a>> {
        let text = self.string()?;
        let mut args = List::new();
        while self.eat(words::COMMA) {
            args.push(self.type_or_value()?);
        }
        self.ended(StmtKind::IntrinsicAsm { text, args: self.slice(&args) })
    }
}

/// Adds a statement, or if it is a block with a case label in it, its contents.
fn open_labelled_blocks<'a>(statement: &Stmt<'a>, out: &mut List<Stmt<'a>>) {
    let start = out.len();
    if let StmtKind::Block(inner) = statement.kind {
        inner.iter().for_each(|statement| open_labelled_blocks(statement, out));
    }
    if !out[start..].iter().any(|statement| matches!(statement.kind, StmtKind::Case(_))) {
        out.truncate(start);
        out.push(*statement);
    }
}
