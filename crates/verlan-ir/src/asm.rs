//! Target code that the source gives directly. Passes see one opaque instruction with ordinary operands.

use verlan_base::{Span, define_id};

use crate::{Effects, Type};

define_id!(pub struct AsmId);
define_id!(pub struct TemplateId);

/// The text of an `__intrinsic_asm`, expanded at each call.
#[derive(Clone, Debug)]
pub struct Template {
    pub text: Box<str>,
    pub span: Span,
}

/// A `spirv_asm` block, or a call of a `vk::ext_instruction` function.
#[derive(Clone, Debug)]
pub struct AsmBlock {
    pub insts: Vec<AsmInst>,
    /// [`Effects::ALL`] until the SPIR-V back end has resolved the block's names.
    pub effects: Effects,
}

#[derive(Clone, Debug)]
pub struct AsmInst {
    /// A `Word` or a `Literal`.
    pub opcode: AsmOperand,
    /// Set by the form `result : type = Op..`; otherwise they are among the operands.
    pub result: Option<AsmOperand>,
    pub result_type: Option<AsmOperand>,
    pub operands: Vec<AsmOperand>,
}

#[derive(Clone, Debug)]
pub struct AsmOperand {
    pub kind: AsmOperandKind,
    /// Joined to the operand before it by `|`.
    pub is_ored: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum AsmOperandKind {
    /// A name that the grammar resolves, or `result`, `glsl450` or `__truncate`.
    Word(Box<str>),
    /// `%name`.
    Id(Box<str>),
    Literal(u32),
    String(Box<str>),
    /// The id of the import of this extended instruction set.
    InstructionSet(Box<str>),
    /// The id of an operand of the IR instruction, by position.
    Value(u32),
    /// The same, as a literal; it must have become constant.
    ValueAsLiteral(u32),
    Type(Type),
    /// The id of an input variable.
    Builtin(Box<str>, Type),
    /// The four-element vector that an image operation gives for this texel type.
    SampledType(Type),
    /// The image type of a texture operand, by position.
    ImageType(u32),
    /// The sampled image type of a texture operand, by position.
    SampledImageType(u32),
}
