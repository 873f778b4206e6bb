//! Turns the operands of inline SPIR-V into words.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{Op as Spv, Scope};
use verlan_ir::asm::{AsmInst, AsmOperand, AsmOperandKind as Operand};
use verlan_ir::types::Texture;
use verlan_ir::{ConstantKind, Type, TypeKind, Value};

use super::resolve::id_name;
use crate::codes;
use crate::constants::number_words;
use crate::emitter::Emitter;
use crate::globals::builtin_number;
use crate::grammar::{Expected, Kind};
use crate::writer::{Id, Words, string_words};

/// One use of a block.
pub struct Scene<'a> {
    pub arguments: &'a [Value],
    /// The id of each argument that is not a constant.
    pub computed: SmallVec<[Option<Id>; 8]>,
    /// The block's own ids, with the IR value that each stands for, if any.
    pub ids: FxHashMap<&'a str, (Id, Option<Value>)>,
}

/// An instruction's words, and what is known about them.
pub struct Encoded {
    pub opcode: u32,
    pub words: Words,
    /// One for each operand.
    pub notes: SmallVec<[Note; 8]>,
}

#[derive(Clone, Copy)]
pub struct Note {
    pub kind: Kind,
    /// The position of its first word.
    pub position: usize,
    /// The IR value that it is.
    pub value: Option<Value>,
    /// Its number, if it is a literal or an integer constant.
    pub number: Option<u32>,
}

impl Encoded {
    pub fn find(&self, kind: Kind) -> Option<Note> {
        self.notes.iter().copied().find(|note| note.kind == kind)
    }
}

impl<'a> Emitter<'a> {
    /// The word for a result is zero unless an earlier instruction has named it.
    pub(super) fn encode(&mut self, opcode: u32, inst: &'a AsmInst, scene: &mut Scene<'a>) -> Encoded {
        let mut encoded = Encoded { opcode, words: Words::new(), notes: SmallVec::new() };
        let mut expected = Expected::of(opcode);
        for operand in inst.result_type.iter().chain(&inst.result).chain(&inst.operands) {
            let kind = expected.take().unwrap_or(Kind::LiteralContextDependentNumber);
            let value = match operand.kind {
                Operand::Value(index) | Operand::ValueAsLiteral(index) => Some(scene.arguments[index as usize]),
                _ => id_name(operand).and_then(|name| scene.ids.get(name)?.1),
            };
            let number = match operand.kind {
                Operand::Literal(number) => Some(number),
                _ => value.and_then(|value| self.module.as_number(value)).map(|number| number.bits as u32),
            };
            encoded.notes.push(Note { kind, position: encoded.words.len(), value, number });
            if kind == Kind::IdResult {
                encoded.words.push(id_name(operand).and_then(|name| scene.ids.get(name)).map_or(0, |known| known.0));
                continue;
            }
            self.at(operand.span, |emitter| emitter.encode_operand(operand, kind, scene, &mut encoded.words));
            if let Some(number) = number {
                expected.follow(kind, number);
                self.requirements.uses_device_scope |= kind == Kind::IdScope && number == Scope::Device as u32;
            }
        }
        if let (Some(kind), Some(entry)) = (expected.missing(), Kind::Opcode.by_value(opcode)) {
            self.error(codes::BAD_SPIRV_OPERANDS, format!("`{}` lacks an operand of kind {kind:?}", entry.name()));
        }
        // A constant's literal is as wide as its type.
        if opcode == Spv::Constant as u32 && encoded.words.len() == 3 && self.is_wide_type(inst.operands.first()) {
            encoded.words.push(0);
        }
        encoded
    }

    fn is_wide_type(&self, operand: Option<&AsmOperand>) -> bool {
        operand.and_then(|operand| self.operand_shape(operand)).is_some_and(|(scalar, _)| scalar.bits() == 64)
    }

    /// The shape of a type that an operand names.
    pub(super) fn operand_shape(&self, operand: &AsmOperand) -> Option<(verlan_base::Scalar, u8)> {
        match operand.kind {
            Operand::Type(ty) => self.shape(ty),
            Operand::SampledType(texel) => Some((self.sampled_scalar(texel), 4)),
            _ => None,
        }
    }

    fn encode_operand(&mut self, operand: &'a AsmOperand, kind: Kind, scene: &mut Scene<'a>, words: &mut Words) {
        let is_literal = !kind.is_id() && kind != Kind::LiteralContextDependentNumber;
        match operand.kind {
            Operand::Literal(number) if !kind.is_id() => words.push(number),
            Operand::String(ref text) if !kind.is_id() => words.extend(string_words(text)),
            Operand::ValueAsLiteral(index) => words.extend(self.literal(scene.arguments[index as usize])),
            Operand::Value(index) if is_literal => words.extend(self.literal(scene.arguments[index as usize])),
            _ => words.push(self.operand_id(operand, scene)),
        }
    }

    fn literal(&mut self, value: Value) -> Words {
        match value.as_constant().map(|constant| self.module.constants.kind(constant)) {
            Some(&ConstantKind::Number(number)) => number_words(number),
            Some(ConstantKind::String(text)) => string_words(text),
            _ => {
                self.error(codes::NOT_CONSTANT, "this operand is a literal in SPIR-V, so it must be a constant scalar");
                Words::from_slice(&[0])
            }
        }
    }

    pub(super) fn operand_id(&mut self, operand: &'a AsmOperand, scene: &mut Scene<'a>) -> Id {
        if let Some(name) = id_name(operand) {
            return scene.ids.entry(name).or_insert_with(|| (self.out.id(), None)).0;
        }
        match operand.kind {
            Operand::Literal(number) => self.uint(number),
            Operand::String(ref text) => self.out.string(text),
            Operand::InstructionSet(ref name) => self.import(name),
            Operand::Value(index) | Operand::ValueAsLiteral(index) => {
                scene.computed[index as usize].unwrap_or_else(|| self.value(scene.arguments[index as usize]))
            }
            Operand::Type(ty) => self.ty(ty),
            Operand::Builtin(ref name, ty) => {
                self.builtin_input(builtin_number(name).expect("names are resolved"), ty).variable.id
            }
            Operand::SampledType(texel) => self.vector_type(self.sampled_scalar(texel), 4),
            Operand::ImageType(index) | Operand::SampledImageType(index) => {
                match (self.texture_of(scene.arguments[index as usize]), &operand.kind) {
                    (Some(texture), Operand::ImageType(_)) => self.image_type(texture),
                    (Some(texture), _) => self.sampled_image_type(texture),
                    (None, _) => {
                        self.error(codes::BAD_SPIRV_OPERANDS, "only a texture has an image type");
                        self.ty(Type::U32)
                    }
                }
            }
            // The one other word stands for the entry points, which are filled in when each is written.
            Operand::Word(_) | Operand::Id(_) => 0,
        }
    }

    pub(super) fn texture_of(&self, value: Value) -> Option<Texture> {
        let ty = self.type_of(value);
        match self.module.types[self.module.types.as_pointer(ty).map_or(ty, |pointer| pointer.pointee)] {
            TypeKind::Texture(texture) => Some(texture),
            _ => None,
        }
    }
}
