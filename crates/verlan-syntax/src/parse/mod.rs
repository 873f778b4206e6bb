//! Tokens to syntax trees, by recursive descent.
//!
//! Where the grammar alone cannot tell a type from a value, the parser asks what a name is, and failing that tries
//! one reading and falls back on the other. An error unwinds to the enclosing statement or declaration.

mod asm;
mod declaration;
mod declarator;
mod expression;
mod function;
mod generics;
mod modifier;
mod primary;
mod recovery;
mod scope;
mod statement;
mod types;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use verlan_base::options::Language;
use verlan_base::{Code, Diagnostic, Span};

pub(crate) use self::scope::Scopes;
use crate::ast::{Decl, Expr, ExprKind, Ident, NameKind, Stmt, StmtKind};
use crate::token::TokenKind;
use crate::{Name, Session, Token, codes, limits, words};

/// An error that is already reported, or that ends an attempt.
struct Failed;
type Parsed<T> = Result<T, Failed>;
type List<T> = SmallVec<[T; 4]>;

pub(crate) struct Parser<'p, 'a> {
    session: &'p Session<'a>,
    tokens: &'p [Token],
    position: usize,
    end: Token,
    language: Language,
    /// Known only outside bodies.
    pub slang_version: u16,
    classify: Option<&'p mut dyn FnMut(Name) -> NameKind>,
    scopes: Scopes,
    /// Errors are not reported inside an attempt.
    attempting: bool,
    /// Attempts that failed, by position, so that nested ambiguities do not cost exponential time.
    failed_attempts: FxHashSet<(usize, Attempt)>,
    /// Directly inside `<..>`, where `>` closes the list.
    in_angles: bool,
    nesting: u32,
    tree_depth: u32,
    errors: usize,
    /// Where the last error was, since a second one at the same token is noise.
    last_error: Option<usize>,
    /// A limit was reached, and the rest of the input is not read.
    stopped: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Attempt {
    GenericArguments,
    Type,
    Cast,
    Declaration,
    Qualifier,
}

impl<'p, 'a> Parser<'p, 'a> {
    pub fn new(
        session: &'p Session<'a>,
        tokens: &'p [Token],
        language: Language,
        classify: Option<&'p mut dyn FnMut(Name) -> NameKind>,
    ) -> Self {
        Self {
            session,
            tokens,
            position: 0,
            end: Token::end(tokens.last().map_or(Span::NONE, |last| last.span)),
            language,
            slang_version: session.options.source.slang_version,
            classify,
            scopes: Scopes::default(),
            attempting: false,
            failed_attempts: FxHashSet::default(),
            in_angles: false,
            nesting: 0,
            tree_depth: 0,
            errors: 0,
            last_error: None,
            stopped: false,
        }
    }

    pub fn file(mut self) -> &'a [Decl<'a>] {
        let mut decls = List::new();
        loop {
            self.declarations(declaration::Place::Global, &mut decls);
            if self.peek().is_end() {
                return self.slice(&decls);
            }
            self.error(codes::UNEXPECTED_TOKEN, self.peek().span, "this `}` closes nothing");
            self.bump();
        }
    }

    pub fn body(mut self) -> &'a Stmt<'a> {
        let span = self.peek().span.to(self.end.span);
        self.scopes = self.session.spare_scopes.take();
        let block = self.scoped(Self::block).unwrap_or_else(|_| self.failed_statement(span));
        self.session.spare_scopes.set(std::mem::take(&mut self.scopes));
        let is_block = matches!(block.kind, StmtKind::Block(_));
        self.alloc(if is_block { block } else { Stmt { kind: StmtKind::Block(self.slice(&[block])), ..block } })
    }

    pub fn lone_expression(mut self) -> &'a Expr<'a> {
        let parsed = self.expression();
        let parsed = if self.peek().is_end() { parsed } else { parsed.and_then(|_| self.expected("an operator")) };
        self.alloc(parsed.unwrap_or(Expr { kind: ExprKind::Error, span: self.end.span }))
    }

    fn is_in_body(&self) -> bool {
        self.classify.is_some()
    }

    fn is_slang(&self) -> bool {
        self.language == Language::Slang
    }

    #[inline]
    fn ahead(&self, count: usize) -> Token {
        *self.tokens.get(self.position + count).unwrap_or(&self.end)
    }

    #[inline]
    fn peek(&self) -> Token {
        self.ahead(0)
    }

    #[inline]
    fn at(&self, word: Name) -> bool {
        self.peek().text == word
    }

    #[inline]
    fn bump(&mut self) -> Token {
        let token = self.peek();
        self.position += usize::from(self.position < self.tokens.len());
        token
    }

    #[inline]
    fn eat(&mut self, word: Name) -> bool {
        let found = self.at(word);
        // Not `+= usize::from(found)`: with optimisation, Rust 1.95.0 drops that addition where the caller branches on `found`.
        if found {
            self.position += 1;
        }
        found
    }

    fn expect(&mut self, word: Name) -> Parsed<()> {
        if self.eat(word) { Ok(()) } else { Err(self.missing(word)) }
    }

    /// What is missing at the end of a line is reported there, rather than on the next line.
    #[cold]
    fn missing(&mut self, word: Name) -> Failed {
        if self.attempting {
            return Failed;
        }
        let wanted = format!("`{}`", self.text(word));
        if !self.peek().has(Token::STARTS_LINE) || self.peek().kind == TokenKind::Stray {
            return self.unexpected(&wanted);
        }
        let end = self.previous_span().end;
        self.error(codes::UNEXPECTED_TOKEN, Span { start: end, end }, format!("expected {wanted}"))
    }

    /// If the `;` is plainly just missing, the parse goes on after the error.
    fn expect_semicolon(&mut self) -> Parsed<()> {
        let next = self.peek();
        let is_clear = next.has(Token::STARTS_LINE) && next.is_word() || next.text == words::CLOSE_BRACE;
        self.expect(words::SEMICOLON).or_else(|failed| if is_clear && !self.attempting { Ok(()) } else { Err(failed) })
    }

    fn is_name(token: Token) -> bool {
        token.is_word() && !words::is_reserved(token.text)
    }

    fn ident(&mut self) -> Parsed<Ident> {
        let token = self.peek();
        if !Self::is_name(token) {
            return self.expected("a name");
        }
        self.position += 1;
        Ok(Ident { name: token.text, span: token.span })
    }

    fn made_ident(&self, text: &str, span: Span) -> Ident {
        Ident { name: self.session.names.intern(text), span }
    }

    fn text(&self, name: Name) -> &'a str {
        self.session.names.text(name)
    }

    fn previous_span(&self) -> Span {
        self.tokens.get(self.position.wrapping_sub(1)).unwrap_or(&self.end).span
    }

    fn since(&self, start: Span) -> Span {
        start.to(self.previous_span())
    }

    fn alloc<T: Copy>(&self, value: T) -> &'a T {
        self.session.arena().alloc(value)
    }

    fn slice<T: Copy>(&self, values: &[T]) -> &'a [T] {
        if values.is_empty() { &[] } else { self.session.arena().alloc_slice_copy(values) }
    }

    /// An expression from `start` through the last token read.
    fn expr(&self, kind: ExprKind<'a>, start: Span) -> Expr<'a> {
        Expr { kind, span: self.since(start) }
    }

    /// Items between commas, through `close`. The opening bracket is already read.
    fn list<T: Copy>(&mut self, close: Name, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<&'a [T]> {
        self.bracketed(close == words::GREATER, |parser| {
            let mut items = List::new();
            while !parser.eat(close) {
                if !items.is_empty() && !parser.eat(words::COMMA) {
                    return parser.expected(&format!("`,` or `{}`", parser.text(close)));
                }
                let may_end_with_comma =
                    close == words::CLOSE_BRACE || close == words::CLOSE_PAREN && parser.is_slang();
                if !(may_end_with_comma && parser.at(close)) {
                    items.push(item(parser)?);
                }
            }
            Ok(parser.slice(&items))
        })
    }

    fn bracketed<T>(&mut self, in_angles: bool, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.in_angles, in_angles);
        let result = self.nested(parse);
        self.in_angles = outer;
        result
    }

    /// Every recursion of the parser passes through here.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting >= limits::NESTING {
            return self.stop(&format!("the code is nested too deeply: the limit is {} levels", limits::NESTING));
        }
        let tree_depth = self.tree_depth;
        self.nesting += 1;
        let result = parse(self);
        self.nesting -= 1;
        self.tree_depth = tree_depth;
        result
    }

    /// Counts one link of a chain that is parsed by a loop but is a deep tree. `nested` takes the count back.
    fn deepen(&mut self) -> Parsed<()> {
        self.tree_depth += 1;
        if self.tree_depth > limits::TREE_DEPTH {
            return self.stop(&format!("this chain is too long: the limit is {} links", limits::TREE_DEPTH));
        }
        Ok(())
    }

    #[cold]
    fn stop<T>(&mut self, message: &str) -> Parsed<T> {
        if !std::mem::replace(&mut self.stopped, true) {
            self.session.diagnostics.error(Code::LIMIT, self.peek().span, message);
        }
        self.position = self.tokens.len();
        Err(Failed)
    }

    /// Tries one reading, and goes back if it fails.
    fn attempt<T>(&mut self, kind: Attempt, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        let start = self.position;
        if self.failed_attempts.contains(&(start, kind)) {
            return None;
        }
        let outer = std::mem::replace(&mut self.attempting, true);
        let result = self.nested(parse);
        self.attempting = outer;
        if result.is_err() && !self.stopped {
            // One that failed within a few tokens is cheaper to repeat than to remember.
            if self.position > start + 3 {
                self.failed_attempts.insert((start, kind));
            }
            self.position = start;
        }
        result.ok()
    }

    #[cold]
    fn error(&mut self, code: Code, span: Span, message: impl Into<String>) -> Failed {
        self.report(Diagnostic::error(code, span, message))
    }

    #[cold]
    fn report(&mut self, diagnostic: Diagnostic) -> Failed {
        if !self.attempting && !self.stopped && self.last_error.replace(self.position) != Some(self.position) {
            self.session.diagnostics.report(diagnostic);
            self.errors += 1;
            if self.errors >= limits::ERRORS {
                _ = self.stop::<()>(&format!("too many syntax errors: the limit is {}", limits::ERRORS));
            }
        }
        Failed
    }

    fn expected<T>(&mut self, wanted: &str) -> Parsed<T> {
        Err(if self.attempting { Failed } else { self.unexpected(wanted) })
    }

    /// How far ahead the token after the group that opens `offset` tokens ahead is.
    fn after_group(&self, offset: usize, open: Name, close: Name) -> Option<usize> {
        let mut depth = 0u32;
        let length = self.tokens.get(self.position + offset..)?.iter().position(|token| {
            depth = (depth + u32::from(token.text == open)).saturating_sub(u32::from(token.text == close));
            depth == 0
        })?;
        Some(offset + length + 1)
    }

    fn skip_group(&mut self, open: Name, close: Name) -> Parsed<()> {
        self.position += self.after_group(0, open, close).ok_or_else(|| self.unclosed(self.peek(), close))?;
        Ok(())
    }
}
