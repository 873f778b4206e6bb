//! The operands of `spirv_asm` that are Slang. The back end resolves the SPIR-V names.

use verlan_base::Span;
use verlan_syntax::ast::{self, AsmOperandKind as Syntax};

use crate::tree::{AsmInst, AsmOperand, AsmOperandKind, Expr, ExprKind};
use crate::ty::Ty;
use crate::{Checker, codes};

impl<'a> Checker<'a> {
    pub(crate) fn spirv_asm(&mut self, insts: &'a [ast::AsmInst<'a>], span: Span) -> Expr<'a> {
        let mut ty = Ty::VOID;
        let mut checked = Vec::with_capacity(insts.len());
        for inst in insts {
            let operands: Vec<_> = inst.operands.iter().map(|operand| self.asm_operand(operand)).collect();
            let [result, result_type] =
                [&inst.result, &inst.result_type].map(|it| it.as_ref().map(|operand| self.asm_operand(operand)));
            let is_result = |operand: &AsmOperand<'a>| matches!(operand.kind, AsmOperandKind::Word("result"));
            let defined = match &operands[..] {
                _ if result.is_some() => result.filter(is_result).and(result_type.or(operands.first().copied())),
                [first, second, ..] if is_result(second) => Some(*first),
                _ => None,
            };
            match defined.map(|operand| (operand.kind, operand.span)) {
                Some((AsmOperandKind::Type(given), _)) => ty = given,
                Some((_, span)) => {
                    ty = self.fail(codes::EXPECTED_TYPE, span, "the type of `result` must be written as `$$Type`").ty
                }
                None => {}
            }
            checked.push(AsmInst {
                opcode: self.asm_operand(&inst.opcode),
                result,
                result_type,
                operands: self.slice(&operands),
            });
        }
        Expr { kind: ExprKind::Asm(self.slice(&checked)), ty, span }
    }

    fn asm_operand(&mut self, syntax: &ast::AsmOperand<'a>) -> AsmOperand<'a> {
        let kind = match syntax.kind {
            Syntax::Word(name) => AsmOperandKind::Word(self.text(name)),
            Syntax::Id(name) => AsmOperandKind::Id(self.text(name)),
            Syntax::Int(value) => AsmOperandKind::Int(value),
            Syntax::String(text) => AsmOperandKind::String(text),
            Syntax::Value(value) => AsmOperandKind::Value(self.asm_value(value)),
            Syntax::Literal(value) => AsmOperandKind::Literal(self.asm_value(value)),
            Syntax::ImageType(value) => AsmOperandKind::ImageType(self.asm_value(value)),
            Syntax::SampledImageType(value) => AsmOperandKind::SampledImageType(self.asm_value(value)),
            Syntax::Address(place) => {
                let place = self.asm_value(place);
                if !self.is_place(place) {
                    self.error(codes::INVALID_OPERANDS, place.span, "this has no address");
                }
                self.note_address_taken(place);
                AsmOperandKind::Address(place)
            }
            Syntax::Type(ty) => AsmOperandKind::Type(self.resolve_type(ty)),
            Syntax::SampledType(ty) => AsmOperandKind::SampledType(self.resolve_type(ty)),
            Syntax::Builtin(name, ty) => AsmOperandKind::Builtin(self.text(name), self.resolve_type(ty)),
        };
        AsmOperand { kind, is_ored: syntax.is_ored, span: syntax.span }
    }

    fn asm_value(&mut self, syntax: &'a ast::Expr<'a>) -> &'a Expr<'a> {
        let value = self.value(syntax);
        let value = self.typed(value);
        self.alloc(value)
    }
}
