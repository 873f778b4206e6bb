//! The condition of an `#if`.

use verlan_base::options::Language;
use verlan_base::{BinaryOp, Code, Number, Scalar, Span, UnaryOp};

use super::Preprocessor;
use crate::ast::{Expr, ExprKind};
use crate::parse::Parser;
use crate::token::TokenKind;
use crate::{Token, codes, words};

type Fault = (Span, &'static str);

impl Preprocessor<'_, '_> {
    pub(super) fn condition(&mut self, directive: Token) -> bool {
        let line = self.rest_of_line();
        let errors = self.session.diagnostics.error_count();
        let mut tokens = Vec::with_capacity(line.len());
        self.expansion_tokens = 0;
        self.enter(&line);
        while let Some(token) = self.next_operand() {
            token.push_split(&mut tokens);
        }
        self.depth -= 1;
        if self.session.diagnostics.error_count() > errors {
            return false;
        }
        if tokens.is_empty() {
            self.error(codes::BAD_CONDITION, directive.span, "expected a condition");
            return false;
        }
        let expr = Parser::new(self.session, &tokens, Language::Hlsl, None).lone_expression();
        match evaluate(expr, true) {
            Ok(value) => value.is_true(),
            Err(_) if self.session.diagnostics.error_count() > errors => false,
            Err((span, message)) => {
                self.error(codes::BAD_CONDITION, span, message);
                false
            }
        }
    }

    /// The next token of the condition, with each word replaced by its number.
    fn next_operand(&mut self) -> Option<Token> {
        let token = self.next_expanded();
        if !token.is_word() {
            return (!token.is_end()).then_some(token);
        }
        let value = match token.text {
            words::TRUE => true,
            words::DEFINED => match self.query_operand()[..] {
                [name] if name.is_word() => self.macros.get(name.text).is_some(),
                _ => self.bad_query(codes::BAD_CONDITION, token, "`defined` takes the name of a macro"),
            },
            _ => false,
        };
        Some(Token::new(TokenKind::Number, if value { words::ONE } else { words::ZERO }, token.span))
    }

    pub(super) fn query(&mut self, name: Token) -> bool {
        let mut operand = self.query_operand();
        if operand.is_empty() {
            return self.bad_query(codes::BAD_CONDITION, name, "expected an operand in parentheses");
        }
        if operand[0].is_word() {
            operand = self.expand_all(&operand);
        }
        let operand = self.spell(&operand);
        match self.text(name) {
            "__has_include" => self.find_header(&operand, name.span).is_some(),
            "__has_feature" | "__has_extension" => operand == "hlsl_vk_buffer_pointer",
            _ => false,
        }
    }

    fn bad_query(&self, code: Code, at: Token, message: &str) -> bool {
        self.error(code, at.span, message);
        false
    }

    /// One token, or those in parentheses, unexpanded. There are none if the line ends first.
    fn query_operand(&mut self) -> Vec<Token> {
        let (mut tokens, mut depth) = (Vec::new(), 0);
        loop {
            let token = self.next_raw();
            if token.is_end() {
                self.pending.push(token);
                return Vec::new();
            }
            match token.text {
                words::OPEN_PAREN => depth += 1,
                words::CLOSE_PAREN => depth -= 1,
                _ => tokens.push(token),
            }
            if depth <= 0 {
                return tokens;
            }
        }
    }
}

/// Evaluates in 64 bits, unsigned where an operand is. A branch that is not `live` may divide by zero.
fn evaluate(expr: &Expr, live: bool) -> Result<Number, Fault> {
    let truth = |value: bool| Number::from_int(Scalar::I64, value.into());
    Ok(match expr.kind {
        ExprKind::Int { value, suffix, .. } => {
            let is_signed = suffix.is_none_or(Scalar::is_signed_integer) && i64::try_from(value).is_ok();
            Number::from_int(Scalar::integer(64, is_signed), value.into())
        }
        ExprKind::Plus(operand) => evaluate(operand, live)?,
        ExprKind::Unary(UnaryOp::Not, operand) => truth(!evaluate(operand, live)?.is_true()),
        ExprKind::Unary(op, operand) => evaluate(operand, live)?.unary(op),
        ExprKind::Binary(op, left, right) => {
            let (left, right) = (evaluate(left, live)?, evaluate(right, live)?);
            let scalar = if op.is_shift() { left.scalar } else { left.scalar.max(right.scalar) };
            match left.convert(scalar).binary(op, right.convert(scalar)) {
                Some(value) if op.is_comparison() => truth(value.is_true()),
                Some(value) => value,
                None if live && matches!(op, BinaryOp::Div | BinaryOp::Rem) => {
                    return Err((expr.span, "division by zero"));
                }
                None => truth(false),
            }
        }
        ExprKind::Logical { is_and, left, right } => {
            let decides = evaluate(left, live)?.is_true() != is_and;
            let right = evaluate(right, live && !decides)?.is_true();
            truth(if decides { !is_and } else { right })
        }
        ExprKind::Conditional { condition, then, otherwise } => {
            let holds = evaluate(condition, live)?.is_true();
            let (then, otherwise) = (evaluate(then, live && holds)?, evaluate(otherwise, live && !holds)?);
            if holds { then } else { otherwise }.convert(then.scalar.max(otherwise.scalar))
        }
        ExprKind::Comma(_, last) | ExprKind::Parenthesized([.., last]) => evaluate(last, live)?,
        ExprKind::Call { callee, .. } => return Err((callee.span, "this is not a macro that takes arguments")),
        _ => return Err((expr.span, "a condition of the preprocessor can hold only integers and their operators")),
    })
}
