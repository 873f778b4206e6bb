//! `spirv_asm` blocks.

use super::{List, Parsed, Parser};
use crate::ast::{AsmInst, AsmOperand, AsmOperandKind, Expr, ExprKind};
use crate::token::TokenKind;
use crate::{codes, words};

impl<'a> Parser<'_, 'a> {
    pub(super) fn spirv_asm(&mut self) -> Parsed<ExprKind<'a>> {
        self.position += 2;
        let mut instructions = List::new();
        while !self.eat(words::CLOSE_BRACE) {
            if !self.eat(words::SEMICOLON) {
                instructions.push(self.bracketed(false, Self::asm_instruction)?);
            }
        }
        Ok(ExprKind::SpirvAsm(self.slice(&instructions)))
    }

    fn asm_instruction(&mut self) -> Parsed<AsmInst<'a>> {
        let (mut opcode, mut result, mut result_type) = (self.asm_operand()?, None, None);
        if self.eat(words::COLON) {
            result_type = Some(self.asm_operand()?);
        }
        if result_type.is_some() || self.at(words::ASSIGN) {
            self.expect(words::ASSIGN)?;
            result = Some(std::mem::replace(&mut opcode, self.asm_operand()?));
        }
        if !matches!(opcode.kind, AsmOperandKind::Word(_) | AsmOperandKind::Int(_)) {
            return Err(self.error(
                codes::UNEXPECTED_TOKEN,
                opcode.span,
                "expected the name or number of an instruction",
            ));
        }
        let mut operands = List::new();
        while !self.at(words::SEMICOLON) && !self.at(words::CLOSE_BRACE) {
            let is_ored = !operands.is_empty() && self.eat(words::PIPE);
            operands.push(AsmOperand { is_ored, ..self.asm_operand()? });
        }
        Ok(AsmInst { opcode, result, result_type, operands: self.slice(&operands) })
    }

    fn asm_operand(&mut self) -> Parsed<AsmOperand<'a>> {
        let start = self.peek().span;
        let kind = self.asm_operand_kind()?;
        Ok(AsmOperand { kind, is_ored: false, span: self.since(start) })
    }

    fn asm_operand_kind(&mut self) -> Parsed<AsmOperandKind<'a>> {
        let (token, next) = (self.peek(), self.ahead(1));
        let text = self.text(token.text);
        match token.kind {
            TokenKind::String => {
                self.position += 1;
                let mut string = String::new();
                crate::literal::unescape(text, &mut string);
                return Ok(AsmOperandKind::String(self.session.arena().alloc_str(&string)));
            }
            // The dimensions of an image, `1D` to `3D`, are words.
            TokenKind::Number if !matches!(text, "1D" | "2D" | "3D") => {
                return self.asm_integer().map(AsmOperandKind::Int);
            }
            TokenKind::Word | TokenKind::Number => {}
            _ if matches!(text, "%" | "$" | "&" | "!" | "-") => {}
            _ => return self.expected("an operand"),
        }
        self.position += 1;
        Ok(match text {
            "%" if next.is_word() || next.kind == TokenKind::Number => AsmOperandKind::Id(self.bump().text),
            "%" => return self.expected("a name after `%`"),
            "$" if self.eat(words::DOLLAR) => AsmOperandKind::Type(self.named_type().map(|ty| self.alloc(ty))?),
            "$" => AsmOperandKind::Value(self.asm_value()?),
            "&" => AsmOperandKind::Address(self.asm_value()?),
            "!" => AsmOperandKind::Literal(self.asm_value()?),
            "-" => AsmOperandKind::Int((self.asm_integer()? as u32).wrapping_neg().into()),
            _ if next.text != words::OPEN_PAREN => AsmOperandKind::Word(token.text),
            "__sampledType" => AsmOperandKind::SampledType(self.in_parens(Self::ty)?),
            "__imageType" => AsmOperandKind::ImageType(self.in_parens(Self::expression)?),
            "__sampledImageType" => AsmOperandKind::SampledImageType(self.in_parens(Self::expression)?),
            "builtin" => {
                self.position += 1;
                let name = self.ident()?.name;
                self.expect(words::COLON)?;
                let ty = self.boxed_type()?;
                self.expect(words::CLOSE_PAREN)?;
                AsmOperandKind::Builtin(name, ty)
            }
            _ => {
                return Err(self.error(codes::UNEXPECTED_TOKEN, token.span, format!("`{text}(..)` is not an operand")));
            }
        })
    }

    fn asm_integer(&mut self) -> Parsed<u64> {
        match self.number()? {
            ExprKind::Int { value, .. } => Ok(value),
            ExprKind::Float { value, .. } => Ok((value as f32).to_bits().into()),
            _ => Err(super::Failed),
        }
    }

    /// A name, a literal or `(expression)`, with any members and subscripts.
    fn asm_value(&mut self) -> Parsed<&'a Expr<'a>> {
        let mut value = self.primary()?;
        loop {
            let kind = match self.peek().text {
                words::DOT | words::SCOPE => self.member(value)?,
                words::OPEN_BRACKET => self.index(value)?,
                _ => return Ok(self.alloc(value)),
            };
            self.deepen()?;
            value = self.expr(kind, value.span);
        }
    }
}
