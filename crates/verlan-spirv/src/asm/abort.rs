//! `OpAbortKHR`, which stops the device with a message: a format string followed by its arguments.

use spirv::{Decoration, Op as Spv};
use verlan_base::Scalar;
use verlan_ir::{ConstantKind, Type, TypeKind, Value};

use crate::codes;
use crate::decorations::Target;
use crate::emitter::Emitter;
use crate::writer::{Id, Words, string_words};

/// These are newer than the grammar.
pub const ABORT: u32 = 5121;
const ABORT_CAPABILITY: u32 = 5120;

impl Emitter<'_> {
    pub(super) fn write_abort(&mut self, operands: &[Value]) {
        let format = operands.first().and_then(|format| format.as_constant()).map(|it| self.module.constants.kind(it));
        let Some(ConstantKind::String(format)) = format else {
            return self.error(codes::NOT_CONSTANT, "the format of `abort` must be a string literal");
        };
        self.require_capability(ABORT_CAPABILITY);
        self.require_extension("SPV_KHR_abort");
        let text: Words = string_words(format).iter().map(|&word| self.uint(word)).collect();
        let array = [self.scalar_type(Scalar::U32), self.uint(text.len() as u32)];
        let array = self.declare_strided(Spv::TypeArray as u32, &array, 4);

        let (mut types, mut parts) = (vec![array], vec![self.declare_constant(Spv::ConstantComposite, array, &text)]);
        let (mut offsets, mut end) = (vec![0], 4 * text.len() as u32);
        let mut leaves = Vec::new();
        for &argument in &operands[1..] {
            let value = self.value(argument);
            self.flatten(value, self.type_of(argument), &mut leaves);
        }
        for (value, scalar, count) in leaves {
            let stored = if scalar == Scalar::Bool { Scalar::U32 } else { scalar };
            types.push(self.vector_type(stored, count));
            parts.push(self.convert(value, scalar, stored, count));
            let offset = end.next_multiple_of(stored.bits() / 8);
            offsets.push(offset);
            end = offset + stored.bits() / 8 * u32::from(count);
        }
        let message_type = self.out.id();
        self.out.declarations.push_parts(Spv::TypeStruct as u32, &[message_type], &types);
        for (offset, member) in offsets.into_iter().zip(0..) {
            self.decorate_target(Target::Member(message_type, member), Decoration::Offset as u32, &[offset]);
        }
        let message = self.compute(Spv::CompositeConstruct, message_type, &parts);
        self.body.code.push_parts(ABORT, &[message_type, message], &[]);
        self.body.block = None;
    }

    /// Adds the scalars and vectors in a value to `leaves`, each with its shape.
    fn flatten(&mut self, value: Id, ty: Type, leaves: &mut Vec<(Id, Scalar, u8)>) {
        let types = &self.module.types;
        if let Some((scalar, count)) = self.shape(ty) {
            return leaves.push((value, scalar, count));
        }
        let (Some(count), false) = (types.part_count(ty), matches!(types[ty], TypeKind::Matrix { .. })) else {
            return self.error(codes::NOT_REPRESENTABLE, "an argument of `abort` must be made of scalars and vectors");
        };
        for index in 0..count {
            let Some(position) = self.part_position(ty, index) else { continue };
            let part = match types[ty] {
                TypeKind::Array(element, _) => element,
                _ => types.as_struct(ty).map_or(ty, |definition| definition.fields[index as usize].ty),
            };
            let part_type = self.ty(part);
            let id = self.compute(Spv::CompositeExtract, part_type, &[value, position]);
            self.flatten(id, part, leaves);
        }
    }
}
