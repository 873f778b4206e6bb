//! Types that the source spells as SPIR-V instructions.

use spirv::Op;
use verlan_base::Scalar;
use verlan_ir::types::{SpirvTypeId, SpirvTypeOperand};
use verlan_ir::{Type, TypeKind};

use crate::codes;
use crate::decorations::Target;
use crate::emitter::Emitter;
use crate::grammar::{Expected, Kind};
use crate::writer::{Id, Words};

impl Emitter<'_> {
    pub fn declare_spelled_type(&mut self, id: SpirvTypeId) -> Id {
        let Some(spelled) = self.module.types.spelled(id) else {
            self.error(codes::BAD_SPIRV_ID, "no call of a `vk::ext_type_def` function defines this `vk::ext_type`");
            return self.scalar_type(Scalar::U32);
        };
        let mut expected = Expected::of(spelled.opcode);
        expected.take();
        let (mut words, mut has_surplus) = (Words::new(), false);
        for &operand in &spelled.operands {
            let kind = expected.take();
            has_surplus |= kind.is_none();
            words.push(match operand {
                SpirvTypeOperand::Type(ty) => self.decorated_type(ty),
                SpirvTypeOperand::Constant(constant) => self.constant(constant),
                SpirvTypeOperand::Literal(value) => {
                    if let Some(kind) = kind.filter(|kind| kind.has_names()) {
                        self.require_for(kind, value);
                    }
                    value
                }
            });
        }
        if let (Some(Op::TypeTensorViewNV), [SpirvTypeOperand::Constant(rank), SpirvTypeOperand::Constant(flag), ..]) =
            (Op::from_u32(spelled.opcode), &spelled.operands[..])
        {
            // Generic arguments arrive as integers, and the library gives the longest permutation.
            let [rank, flag] =
                [*rank, *flag].map(|it| self.module.as_number(it.into()).map_or(0, |number| number.bits));
            words[1] = self.number(verlan_base::Number::from_bool(flag != 0));
            words.truncate(2 + rank.min(5) as usize);
        }
        let mut kinds = Expected::of(spelled.opcode);
        let operands = std::iter::from_fn(|| kinds.take()).skip(1).zip(words.iter().copied()).collect();
        self.written.push(crate::check::Written { opcode: spelled.opcode, operands, span: self.span });
        let entry = Kind::Opcode.by_value(spelled.opcode);
        if entry.is_some_and(|entry| !entry.name().starts_with("OpType")) || expected.missing().is_some() || has_surplus
        {
            self.error(
                codes::BAD_SPIRV_OPERANDS,
                format!("opcode {} does not declare a type with these operands", spelled.opcode),
            );
        }
        let opcode = self.reordering_opcode(spelled.opcode);
        self.declare_written_type(opcode, &words)
    }

    /// Inline SPIR-V sees a struct's logical form, and may lay that out by decorating the fields.
    fn decorated_type(&mut self, ty: Type) -> Id {
        let result = self.ty(ty);
        if let TypeKind::Struct(id) = self.module.types[ty] {
            for (field, member) in self.module.types.structs[id].fields.iter().zip(self.members(id).iter()) {
                member.inspect(|&member| self.apply_annotations(Target::Member(result, member), &field.annotations));
            }
        }
        result
    }

    /// A type whose instruction the source gives.
    pub fn declare_written_type(&mut self, opcode: u32, operands: &[u32]) -> Id {
        match (Op::from_u32(opcode), operands) {
            (Some(Op::TypeInt), &[bits, _]) => self.require_width(false, bits),
            (Some(Op::TypeFloat), &[bits]) => self.require_width(true, bits),
            _ => {}
        }
        self.declare_strided(opcode, operands, 0)
    }
}
