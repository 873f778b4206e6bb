//! Operators.

use verlan_base::{BinaryOp, UnaryOp};

use super::{Attempt, Failed, Parsed, Parser};
use crate::ast::{Expr, ExprKind, NameKind};
use crate::token::TokenKind;
use crate::{Name, Token, words};

#[derive(Clone, Copy)]
enum Infix {
    Binary(BinaryOp),
    Logical { is_and: bool },
    Assign(Option<BinaryOp>),
    Conditional,
    Is,
    As,
}

const ASSIGNMENT: u8 = 1;
const RELATION: u8 = 9;

impl<'a> Parser<'_, 'a> {
    /// With the comma operator.
    pub(super) fn expression(&mut self) -> Parsed<Expr<'a>> {
        let mut left = self.assignment()?;
        while self.eat(words::COMMA) {
            self.deepen()?;
            let right = self.assignment()?;
            left = self.expr(ExprKind::Comma(self.alloc(left), self.alloc(right)), left.span);
        }
        Ok(left)
    }

    /// An expression that stops at a comma.
    pub(super) fn assignment(&mut self) -> Parsed<Expr<'a>> {
        let tree_depth = self.tree_depth;
        let parsed = self.binary(ASSIGNMENT);
        self.tree_depth = tree_depth;
        parsed
    }

    /// An expression that stops at a comma or an assignment.
    pub(super) fn conditional(&mut self) -> Parsed<Expr<'a>> {
        self.binary(ASSIGNMENT + 1)
    }

    /// An argument, which may be a pack to expand.
    pub(super) fn argument(&mut self) -> Parsed<Expr<'a>> {
        let value = self.assignment()?;
        Ok(self.maybe_expanded(value))
    }

    pub(super) fn maybe_expanded(&mut self, value: Expr<'a>) -> Expr<'a> {
        if self.eat(words::ELLIPSIS) { self.expr(ExprKind::Expand(self.alloc(value)), value.span) } else { value }
    }

    /// `(expression)`, as in an `if`.
    pub(super) fn in_parens(&mut self, parse: fn(&mut Self) -> Parsed<Expr<'a>>) -> Parsed<&'a Expr<'a>> {
        self.expect(words::OPEN_PAREN)?;
        let inner = self.bracketed(false, parse)?;
        self.expect(words::CLOSE_PAREN)?;
        Ok(self.alloc(inner))
    }

    fn binary(&mut self, lowest: u8) -> Parsed<Expr<'a>> {
        // Most operands are a lone name or number.
        let ends = matches!(self.ahead(1).text, words::COMMA | words::CLOSE_PAREN | words::SEMICOLON);
        match self.peek() {
            Token { kind: TokenKind::Word, text, span, .. } if ends && text.0 as usize >= words::TEXTS.len() => {
                self.position += 1;
                Ok(Expr { kind: ExprKind::Name(text), span })
            }
            Token { kind: TokenKind::Number, span, .. } if ends => Ok(Expr { kind: self.number()?, span }),
            _ => self.operators(lowest),
        }
    }

    #[inline(never)]
    fn operators(&mut self, lowest: u8) -> Parsed<Expr<'a>> {
        let mut left = self.unary()?;
        while let Some((infix, precedence, length)) = self.infix().filter(|found| found.1 >= lowest) {
            self.position += length;
            self.deepen()?;
            let operand = self.alloc(left);
            let kind = match infix {
                Infix::Binary(op) => ExprKind::Binary(op, operand, self.operand(precedence + 1)?),
                Infix::Logical { is_and } => {
                    ExprKind::Logical { is_and, left: operand, right: self.operand(precedence + 1)? }
                }
                Infix::Assign(op) => ExprKind::Assign { op, place: operand, value: self.operand(ASSIGNMENT)? },
                Infix::Conditional => {
                    let then = self.nested(Self::expression)?;
                    self.expect(words::COLON)?;
                    ExprKind::Conditional {
                        condition: operand,
                        then: self.alloc(then),
                        otherwise: self.operand(ASSIGNMENT)?,
                    }
                }
                Infix::Is => ExprKind::Is { value: operand, ty: self.plain_type().map(|ty| self.alloc(ty))? },
                Infix::As => ExprKind::As { value: operand, ty: self.plain_type().map(|ty| self.alloc(ty))? },
            };
            left = self.expr(kind, left.span);
        }
        Ok(left)
    }

    fn operand(&mut self, lowest: u8) -> Parsed<&'a Expr<'a>> {
        let tree_depth = self.tree_depth;
        let operand = self.binary(lowest)?;
        self.tree_depth = tree_depth;
        Ok(self.alloc(operand))
    }

    /// The operator that comes next, its precedence, and its length in tokens.
    fn infix(&self) -> Option<(Infix, u8, usize)> {
        use BinaryOp::*;
        let binary = |op, precedence| (Infix::Binary(op), precedence);
        let assign = |op| (Infix::Assign(Some(op)), ASSIGNMENT);
        let (text, length) = self.joined_operator();
        let (infix, precedence) = match text {
            words::ASSIGN => (Infix::Assign(None), ASSIGNMENT),
            words::PLUS_ASSIGN => assign(Add),
            words::MINUS_ASSIGN => assign(Sub),
            words::STAR_ASSIGN => assign(Mul),
            words::SLASH_ASSIGN => assign(Div),
            words::PERCENT_ASSIGN => assign(Rem),
            words::AMPERSAND_ASSIGN => assign(BitAnd),
            words::PIPE_ASSIGN => assign(BitOr),
            words::CARET_ASSIGN => assign(BitXor),
            words::SHIFT_LEFT_ASSIGN => assign(Shl),
            _ if self.in_angles && self.at(words::GREATER) => return None,
            words::SHIFT_RIGHT_ASSIGN => assign(Shr),
            words::QUESTION => (Infix::Conditional, 2),
            words::OR => (Infix::Logical { is_and: false }, 3),
            words::AND => (Infix::Logical { is_and: true }, 4),
            words::PIPE => binary(BitOr, 5),
            words::CARET => binary(BitXor, 6),
            words::AMPERSAND => binary(BitAnd, 7),
            words::EQUAL => binary(Eq, 8),
            words::NOT_EQUAL => binary(Ne, 8),
            words::LESS => binary(Lt, RELATION),
            words::LESS_EQUAL => binary(Le, RELATION),
            words::GREATER => binary(Gt, RELATION),
            words::GREATER_EQUAL => binary(Ge, RELATION),
            words::IS if self.is_slang() => (Infix::Is, RELATION),
            words::AS if self.is_slang() => (Infix::As, RELATION),
            words::SHIFT_LEFT => binary(Shl, 10),
            words::SHIFT_RIGHT => binary(Shr, 10),
            words::PLUS => binary(Add, 11),
            words::MINUS => binary(Sub, 11),
            words::STAR => binary(Mul, 12),
            words::SLASH => binary(Div, 12),
            words::PERCENT => binary(Rem, 12),
            _ => return None,
        };
        Some((infix, precedence, length))
    }

    /// The next punctuator, with a split `>` put together again, and its length in tokens.
    pub(super) fn joined_operator(&self) -> (Name, usize) {
        let (first, second) = (self.peek(), self.ahead(1));
        match (first.has(Token::JOINED), second.text, second.has(Token::JOINED)) {
            (false, ..) => (first.text, 1),
            (true, words::ASSIGN, _) => (words::GREATER_EQUAL, 2),
            (true, _, false) => (words::SHIFT_RIGHT, 2),
            (true, _, true) => (words::SHIFT_RIGHT_ASSIGN, 3),
        }
    }

    pub(super) fn unary(&mut self) -> Parsed<Expr<'a>> {
        let token = self.peek();
        let wrap: fn(&'a Expr<'a>) -> ExprKind<'a> = match token.text {
            words::MINUS => |operand| ExprKind::Unary(UnaryOp::Negate, operand),
            words::BANG => |operand| ExprKind::Unary(UnaryOp::Not, operand),
            words::TILDE => |operand| ExprKind::Unary(UnaryOp::BitNot, operand),
            words::INCREMENT => |operand| ExprKind::Step { op: BinaryOp::Add, is_prefix: true, operand },
            words::DECREMENT => |operand| ExprKind::Step { op: BinaryOp::Sub, is_prefix: true, operand },
            words::PLUS => ExprKind::Plus,
            words::STAR => ExprKind::Deref,
            words::AMPERSAND => ExprKind::AddressOf,
            words::TRY if self.at_prefix_word() => ExprKind::Try,
            words::NO_DIFF if self.at_prefix_word() => ExprKind::NoDiff,
            words::EACH if self.at_prefix_word() => ExprKind::Each,
            words::EXPAND if self.at_prefix_word() => ExprKind::Expand,
            words::SIZEOF if self.ahead(1).text != words::OPEN_PAREN => return self.bare_sizeof(),
            words::OPEN_PAREN => {
                let Some(ty) = self.cast_type() else { return self.postfix() };
                let value = self.nested(Self::unary)?;
                return Ok(self.expr(ExprKind::Cast { ty: self.alloc(ty), value: self.alloc(value) }, token.span));
            }
            _ => return self.postfix(),
        };
        self.position += 1;
        let operand = self.nested(if token.text == words::EXPAND { Self::assignment } else { Self::unary })?;
        Ok(self.expr(wrap(self.alloc(operand)), token.span))
    }

    /// Whether a word such as `each` is the operator here, and not a name of the user's.
    pub(super) fn at_prefix_word(&mut self) -> bool {
        let (word, next) = (self.peek().text, self.ahead(1));
        self.is_slang()
            && (next.is_word() || Self::starts_only_operand(next) && self.kind_of(word) == NameKind::Unknown)
    }

    /// `sizeof x` and `sizeof...(x)`, as calls of `sizeof` and `countof`.
    fn bare_sizeof(&mut self) -> Parsed<Expr<'a>> {
        let span = self.bump().span;
        let name = if self.eat(words::ELLIPSIS) { self.session.names.intern("countof") } else { words::SIZEOF };
        let operand = self.nested(Self::unary)?;
        let callee = self.alloc(Expr { kind: ExprKind::Name(name), span });
        Ok(self.expr(ExprKind::Call { callee, args: self.slice(&[operand]) }, span))
    }

    /// Whether the token can start an operand, and cannot be an operator after one, a call aside.
    fn starts_only_operand(token: Token) -> bool {
        matches!(token.kind, TokenKind::Word | TokenKind::Number | TokenKind::String | TokenKind::Character)
            || matches!(token.text, words::OPEN_PAREN | words::BANG | words::TILDE | words::SCOPE)
    }

    /// Reads `(T)` if it is a cast.
    fn cast_type(&mut self) -> Option<Expr<'a>> {
        let first = self.ahead(1);
        if !(first.is_word() || first.text == words::SCOPE) || self.is_local_value(first.text) {
            return None;
        }
        // After a word, only these can continue a type.
        let second = self.ahead(2);
        let continues = [words::CLOSE_PAREN, words::DOT, words::SCOPE, words::LESS, words::OPEN_BRACKET, words::STAR];
        if !second.is_word() && !continues.contains(&second.text) && !self.is_type_operator(first.text) {
            return None;
        }
        self.attempt(Attempt::Cast, |parser| {
            parser.position += 1;
            let ty = parser.bracketed(false, Self::ty)?;
            parser.expect(words::CLOSE_PAREN)?;
            let next = parser.peek();
            let is_infix_word = parser.is_slang() && matches!(next.text, words::IS | words::AS);
            let is_cast = match next.text {
                words::OPEN_PAREN => !matches!(parser.type_kind(&ty), NameKind::Value | NameKind::Function),
                words::OPEN_BRACE
                | words::MINUS
                | words::PLUS
                | words::STAR
                | words::AMPERSAND
                | words::INCREMENT
                | words::DECREMENT => parser.type_kind(&ty) == NameKind::Type,
                _ => Self::starts_only_operand(next) && !is_infix_word,
            };
            // `(ns::T)-x` and `(ns::N)-x` look alike, but a value followed by `++` and an operand is nothing.
            let is_step = matches!(next.text, words::INCREMENT | words::DECREMENT) && parser.ahead(1).is_word();
            if is_cast || is_step { Ok(ty) } else { Err(Failed) }
        })
    }

    fn postfix(&mut self) -> Parsed<Expr<'a>> {
        let start = self.peek().span;
        let mut value = self.primary()?;
        loop {
            let token = self.peek();
            let kind = match token.text {
                words::OPEN_PAREN => {
                    self.position += 1;
                    let takes_type = matches!(value.kind, ExprKind::Name(name) if self.takes_type(name));
                    let item = if takes_type { Self::type_or_value } else { Self::argument };
                    ExprKind::Call { callee: self.alloc(value), args: self.list(words::CLOSE_PAREN, item)? }
                }
                words::OPEN_BRACKET => self.index(value)?,
                words::DOT | words::SCOPE => self.member(value)?,
                words::ARROW => self.member(Expr { kind: ExprKind::Deref(self.alloc(value)), span: value.span })?,
                words::LESS => match self.generic_arguments_of(&value)? {
                    Some(args) => ExprKind::Generic { base: self.alloc(value), args },
                    None => return Ok(value),
                },
                words::INCREMENT | words::DECREMENT => {
                    self.position += 1;
                    let op = if token.text == words::INCREMENT { BinaryOp::Add } else { BinaryOp::Sub };
                    ExprKind::Step { op, is_prefix: false, operand: self.alloc(value) }
                }
                _ => return Ok(value),
            };
            self.deepen()?;
            value = self.expr(kind, start);
        }
    }

    fn takes_type(&self, callee: Name) -> bool {
        matches!(self.text(callee), "sizeof" | "alignof" | "_Alignof" | "countof")
    }

    pub(super) fn index(&mut self, base: Expr<'a>) -> Parsed<ExprKind<'a>> {
        self.position += 1;
        let mut args = self.list(words::CLOSE_BRACKET, Self::argument)?;
        if args.len() > 1 && !self.is_slang() {
            let comma = |left: Expr<'a>, right: Expr<'a>| Expr {
                kind: ExprKind::Comma(self.alloc(left), self.alloc(right)),
                span: left.span.to(right.span),
            };
            let joined = args[1..].iter().copied().fold(args[0], comma);
            args.iter().try_for_each(|_| self.deepen())?;
            args = self.slice(&[joined]);
        }
        Ok(ExprKind::Index { base: self.alloc(base), args })
    }

    /// Reads `.name`, `::name` or `->name`.
    pub(super) fn member(&mut self, base: Expr<'a>) -> Parsed<ExprKind<'a>> {
        let is_scope = self.bump().text == words::SCOPE;
        if self.at(words::TEMPLATE) && self.ahead(1).is_word() {
            self.position += 1;
        }
        let name = self.name_or_operator()?;
        Ok(ExprKind::Member { base: self.alloc(base), name, is_scope })
    }
}
