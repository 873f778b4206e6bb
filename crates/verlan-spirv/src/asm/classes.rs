//! Where in a module each instruction belongs.

use spirv::Op;

use crate::grammar::Kind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Capability,
    Extension,
    Import,
    String,
    Mode,
    Name,
    Decoration,
    Type,
    Constant,
    Variable,
    Label,
    Terminator,
    /// The compiler alone writes these.
    Reserved,
    Code,
}

impl Class {
    pub fn of(opcode: u32) -> Class {
        use Op::*;
        let Some(op) = Op::from_u32(opcode) else { return Class::Code };
        match op {
            Capability => Class::Capability,
            Extension => Class::Extension,
            ExtInstImport => Class::Import,
            String => Class::String,
            ExecutionMode | ExecutionModeId => Class::Mode,
            Name | MemberName => Class::Name,
            Decorate | DecorateId | DecorateString | MemberDecorate | MemberDecorateString => Class::Decoration,
            Variable => Class::Variable,
            Label => Class::Label,
            Branch
            | BranchConditional
            | Switch
            | Unreachable
            | Kill
            | TerminateInvocation
            | IgnoreIntersectionKHR
            | TerminateRayKHR
            | EmitMeshTasksEXT => Class::Terminator,
            MemoryModel | EntryPoint | Function | FunctionParameter | FunctionEnd | Source | SourceContinued
            | SourceExtension | ModuleProcessed | DecorationGroup | GroupDecorate | GroupMemberDecorate
            | TypeForwardPointer | FunctionCall | Return | ReturnValue => Class::Reserved,
            _ => match Kind::Opcode.by_value(opcode).map_or("", |entry| entry.name()) {
                name if name.starts_with("OpType") => Class::Type,
                name if name.starts_with("OpConstant") || name.starts_with("OpSpecConstant") => Class::Constant,
                _ => Class::Code,
            },
        }
    }

    /// Whether it may name ids that the block defines later.
    pub fn is_annotation(self) -> bool {
        matches!(self, Class::Mode | Class::Name | Class::Decoration)
    }
}
