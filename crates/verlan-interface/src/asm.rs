//! The few SPIR-V instructions that this crate writes or looks for.

use spirv::Op as Opcode;
use verlan_ir::asm::{AsmBlock, AsmInst, AsmOperand, AsmOperandKind};
use verlan_ir::{Builder, Effects, Module, Op, Type, Value};

/// Appends one instruction, whose operands are all ids.
pub fn push(
    module: &mut Module,
    builder: &mut Builder,
    opcode: Opcode,
    ty: Type,
    operands: &[Value],
    effects: Effects,
) -> Value {
    let operand = |kind| AsmOperand { kind, is_ored: false, span: builder.span };
    let has_result = ty != Type::VOID;
    let inst = AsmInst {
        opcode: operand(AsmOperandKind::Literal(opcode as u32)),
        result: has_result.then(|| operand(AsmOperandKind::Word("result".into()))),
        result_type: has_result.then(|| operand(AsmOperandKind::Type(ty))),
        operands: (0..operands.len() as u32).map(|index| operand(AsmOperandKind::Value(index))).collect(),
    };
    let block = module.asm_blocks.push(AsmBlock { insts: vec![inst], effects });
    builder.push(Op::Asm(block), ty, operands).into()
}

/// Whether `op` is inline SPIR-V with one of these instructions.
pub fn has_any(module: &Module, op: Op, opcodes: &[Opcode]) -> bool {
    let Op::Asm(block) = op else { return false };
    module.asm_blocks[block].insts.iter().any(|inst| match inst.opcode.kind {
        AsmOperandKind::Literal(number) => opcodes.iter().any(|&opcode| opcode as u32 == number),
        _ => false,
    })
}
