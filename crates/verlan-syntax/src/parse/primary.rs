//! Expressions that need no operator: names, literals, brackets and lambdas.

use verlan_base::Code;
use verlan_base::Scalar;

use super::declarator::ParameterPlace;
use super::{Parsed, Parser};
use crate::ast::{Expr, ExprKind, Ident, Stmt, StmtKind};
use crate::token::TokenKind;
use crate::{codes, literal, words};

impl<'a> Parser<'_, 'a> {
    pub(super) fn primary(&mut self) -> Parsed<Expr<'a>> {
        let token = self.peek();
        let next = self.ahead(1);
        let kind = match (token.kind, token.text) {
            (TokenKind::Number | TokenKind::Character, _) => self.number()?,
            (TokenKind::String, _) => ExprKind::String(self.string()?),
            (_, words::TRUE | words::FALSE) => ExprKind::Bool(self.bump().text == words::TRUE),
            (_, words::OPEN_PAREN) if self.at_lambda() => self.scoped(Self::lambda)?,
            (_, words::OPEN_PAREN) => {
                self.position += 1;
                match self.list(words::CLOSE_PAREN, Self::argument)? {
                    [only] if !matches!(only.kind, ExprKind::Expand(_)) => only.kind,
                    [] if !self.is_slang() => {
                        self.position -= 1;
                        return self.expected("an expression");
                    }
                    items => ExprKind::Parenthesized(items),
                }
            }
            (_, words::OPEN_BRACE) => {
                self.position += 1;
                ExprKind::InitList(self.list(words::CLOSE_BRACE, Self::argument)?)
            }
            (_, words::SPIRV_ASM) if next.text == words::OPEN_BRACE => self.spirv_asm()?,
            (_, words::STATIC_CAST) if next.text == words::LESS && !self.is_slang() => {
                self.position += 2;
                let ty = self.bracketed(true, Self::ty)?;
                self.expect(words::GREATER)?;
                ExprKind::Cast { ty: self.alloc(ty), value: self.in_parens(Self::expression)? }
            }
            (_, words::NEW) if next.is_word() => {
                return Err(self.error(
                    Code::UNSUPPORTED,
                    token.span,
                    "a shader has no heap, so `new` is not supported",
                ));
            }
            (_, words::UNSIGNED | words::SIGNED | words::TYPENAME) if self.at_type_word() => return self.named_type(),
            (_, words::GNU_DECLTYPE) => {
                self.position += 1;
                ExprKind::Name(words::DECLTYPE)
            }
            (_, words::SCOPE) => {
                self.position += 1;
                ExprKind::GlobalName(self.name_or_operator()?.name)
            }
            _ if Self::is_name(token) => ExprKind::Name(self.name_or_operator()?.name),
            _ => return self.expected("an expression"),
        };
        Ok(self.expr(kind, token.span))
    }

    /// A name, or `operator+` and the like as one.
    pub(super) fn name_or_operator(&mut self) -> Parsed<Ident> {
        let name = self.ident()?;
        if name.name != words::OPERATOR {
            return Ok(name);
        }
        let (symbol, length) = match (self.peek().text, self.ahead(1).text) {
            (words::OPEN_PAREN, words::CLOSE_PAREN) => ("()", 2),
            (words::OPEN_BRACKET, words::CLOSE_BRACKET) => ("[]", 2),
            (words::QUESTION, words::COLON) => ("?:", 2),
            (words::COMMA, words::OPEN_PAREN) => (",", 1),
            (symbol, _) if (words::PLUS..=words::SHIFT_RIGHT_ASSIGN).contains(&symbol) || symbol == words::ARROW => {
                let (symbol, length) = self.joined_operator();
                (self.text(symbol), length)
            }
            _ => return Ok(name),
        };
        self.position += length;
        Ok(self.made_ident(&format!("operator{symbol}"), self.since(name.span)))
    }

    /// A number or a character.
    pub(super) fn number(&mut self) -> Parsed<ExprKind<'a>> {
        let token = self.peek();
        let text = self.text(token.text);
        let value = match token.kind {
            TokenKind::Number if self.is_slang() => {
                literal::number(text).and_then(|number| self.by_slang_suffixes(number, token))
            }
            TokenKind::Number => literal::number(text),
            TokenKind::Character => literal::character(text)
                .map(|value| ExprKind::Int { value, suffix: self.is_slang().then_some(Scalar::U32), is_decimal: true })
                .ok_or_else(|| "a character literal holds exactly one character".to_owned()),
            _ => return self.expected("a number"),
        };
        self.position += 1;
        value.or_else(|message| {
            let failed = self.error(codes::BAD_LITERAL, token.span, message);
            if self.attempting { Err(failed) } else { Ok(ExprKind::Error) }
        })
    }

    /// In Slang one `L` widens nothing, `Z` gives a type of its own, and `f` needs a point or an exponent.
    fn by_slang_suffixes(&self, number: ExprKind<'a>, token: crate::Token) -> Result<ExprKind<'a>, String> {
        let text = self.text(token.text);
        let count = |letter: u8| text.bytes().filter(|byte| byte.eq_ignore_ascii_case(&letter)).count();
        Ok(match number {
            ExprKind::Int { value, suffix: Some(wide), is_decimal } if count(b'l') == 1 => {
                ExprKind::Int { value, suffix: (wide == Scalar::U64).then_some(Scalar::U32), is_decimal }
            }
            ExprKind::Int { value, suffix: Some(wide), is_decimal } if count(b'z') == 1 => {
                let is_negated = self.position > 0 && self.tokens[self.position - 1].text == words::MINUS;
                let is_unsigned = wide == Scalar::U64 || is_decimal && value > i64::MAX as u64 + u64::from(is_negated);
                let name = self.made_ident(if is_unsigned { "uintptr_t" } else { "intptr_t" }, token.span);
                ExprKind::Cast {
                    ty: self.alloc(Self::use_of(name)),
                    value: self.alloc(Expr { kind: number, span: token.span }),
                }
            }
            ExprKind::Float { .. } if text.trim_end_matches(['f', 'F']).bytes().all(|byte| byte.is_ascii_digit()) => {
                return Err(format!("`{text}` is an integer with the suffix of a float; add a `.`"));
            }
            _ => number,
        })
    }

    /// Adjacent string literals, joined.
    pub(super) fn string(&mut self) -> Parsed<&'a str> {
        if self.peek().kind != TokenKind::String {
            return self.expected("a string");
        }
        let mut text = String::new();
        while self.peek().kind == TokenKind::String {
            let token = self.bump();
            if literal::unescape(self.text(token.text), &mut text).is_none() {
                return Err(self.error(codes::BAD_LITERAL, token.span, "an escape in this string names no character"));
            }
        }
        Ok(self.session.arena().alloc_str(&text))
    }

    fn at_lambda(&self) -> bool {
        // A parameter starts with a word, and no operator but these follows that word.
        let may_be_parameter = |second: crate::Token| {
            second.is_word()
                || [words::COLON, words::LESS, words::DOT, words::SCOPE, words::OPEN_BRACKET, words::STAR]
                    .contains(&second.text)
        };
        self.is_slang()
            && (self.ahead(1).text == words::CLOSE_PAREN || self.ahead(1).is_word() && may_be_parameter(self.ahead(2)))
            && self
                .after_group(0, words::OPEN_PAREN, words::CLOSE_PAREN)
                .is_some_and(|after| self.ahead(after).text == words::FAT_ARROW)
    }

    fn lambda(&mut self) -> Parsed<ExprKind<'a>> {
        let params = self.parameters(ParameterPlace::Function)?;
        self.expect(words::FAT_ARROW)?;
        for param in params {
            self.declare_decl(param);
        }
        let body = if self.at(words::OPEN_BRACE) {
            self.block()?
        } else {
            let value = self.nested(Self::assignment)?;
            Stmt { kind: StmtKind::Return(Some(self.alloc(value))), attributes: &[], span: value.span }
        };
        Ok(ExprKind::Lambda { params, body: self.alloc(body) })
    }
}
