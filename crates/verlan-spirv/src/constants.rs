//! Constants and specialisation constants.

use spirv::{Decoration, Op};
use verlan_base::{Number, Scalar};
use verlan_ir::types::Length;
use verlan_ir::{Constant, ConstantKind, GlobalId, Type, TypeKind, module};

use crate::codes;
use crate::decorations::Target;
use crate::emitter::Emitter;
use crate::writer::{Id, Words};

/// The words of a literal. One narrower than a word is sign-extended if its type is signed.
pub fn number_words(number: Number) -> Words {
    let bits = if number.scalar.is_signed_integer() { number.to_int() as u64 } else { number.bits };
    Words::from_slice(&[bits as u32, (bits >> 32) as u32][..number.scalar.bits().div_ceil(32) as usize])
}

impl Emitter<'_> {
    pub fn declare_constant(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let (id, is_new) = self.out.unique(op as u32, ty, operands);
        if is_new {
            self.out.declarations.push_parts(op as u32, &[ty, id], operands);
        }
        id
    }

    pub fn number(&mut self, number: Number) -> Id {
        let ty = self.scalar_type(number.scalar);
        match number.scalar {
            Scalar::Bool if number.is_true() => self.declare_constant(Op::ConstantTrue, ty, &[]),
            Scalar::Bool => self.declare_constant(Op::ConstantFalse, ty, &[]),
            _ => self.declare_constant(Op::Constant, ty, &number_words(number)),
        }
    }

    pub fn uint(&mut self, value: u32) -> Id {
        self.number(Number { scalar: Scalar::U32, bits: value.into() })
    }

    /// A scalar or vector with `value` in every position.
    pub fn splat(&mut self, scalar: Scalar, count: u8, value: i128) -> Id {
        let element = self.number(Number::from_int(scalar, value));
        if count == 1 {
            return element;
        }
        let ty = self.vector_type(scalar, count);
        self.declare_constant(Op::ConstantComposite, ty, &[element; 4][..count.into()])
    }

    pub fn undefined(&mut self, ty: Type) -> Id {
        // A field can be a generic argument's `void`, which SPIR-V has no value of. Nothing reads what stands for it.
        let ty = self.ty(if ty == Type::VOID { Type::BOOL } else { ty });
        self.declare_constant(Op::Undef, ty, &[])
    }

    /// SPIR-V has no constant device pointer, so a constant that holds one is computed where it is used.
    pub fn constant(&mut self, constant: Constant) -> Id {
        if self.constants[constant] != 0 {
            return self.constants[constant];
        }
        let constants = &self.module.constants;
        let ty = constants.ty(constant);
        let is_computed = self.contents(ty).pointers;
        let id = match constants.kind(constant) {
            &ConstantKind::Number(number) => self.number(number),
            ConstantKind::Undefined => self.undefined(ty),
            ConstantKind::Composite(_) if !self.contents(ty).data => self.undefined(ty),
            ConstantKind::Zero => self.zero(ty),
            ConstantKind::String(text) => self.out.string(text),
            &ConstantKind::Global(global) => return self.use_global(global),
            ConstantKind::Composite(parts) => {
                let mut ids = Words::new();
                for (&part, index) in parts.iter().zip(0..) {
                    if self.part_position(ty, index).is_some() {
                        ids.push(self.constant(part));
                    }
                }
                let ty = self.ty(ty);
                match is_computed {
                    true => self.compute(Op::CompositeConstruct, ty, &ids),
                    false => self.declare_constant(Op::ConstantComposite, ty, &ids),
                }
            }
        };
        if !is_computed {
            self.constants[constant] = id;
        }
        id
    }

    fn zero(&mut self, ty: Type) -> Id {
        let (id, contents) = (self.ty(ty), self.contents(ty));
        let types = &self.module.types;
        let parts: Words = match types[ty] {
            TypeKind::Pointer(_) => {
                let halves = self.splat(Scalar::U32, 2, 0);
                return self.compute(Op::Bitcast, id, &[halves]);
            }
            TypeKind::Array(element, Length::Fixed(count)) if contents.pointers => {
                Words::from_elem(self.zero(element), count as usize)
            }
            TypeKind::Struct(definition) if contents.pointers => {
                let members = self.members(definition);
                let fields = types.structs[definition].fields.iter().zip(members.iter());
                fields.filter(|(_, member)| member.is_some()).map(|(field, _)| self.zero(field.ty)).collect()
            }
            TypeKind::Struct(_) if !contents.opaque => return self.declare_constant(Op::ConstantNull, id, &[]),
            _ if contents.opaque || !contents.data => return self.undefined(ty),
            _ => return self.declare_constant(Op::ConstantNull, id, &[]),
        };
        self.compute(Op::CompositeConstruct, id, &parts)
    }

    /// The id of a specialisation constant, or `None` if only a function can compute it.
    pub fn specialization(&mut self, global: GlobalId) -> Option<Id> {
        if let Some(&known) = self.specializations.get(&global) {
            return known;
        }
        let data = &self.module.globals[global];
        let id = match data.derivation {
            Some(function) => self.derive_specialization(function),
            None => self.at(data.span, |emitter| emitter.declare_specialization(data)),
        };
        self.specializations.insert(global, id);
        id
    }

    /// For an array's length or a workgroup's size.
    pub fn required_specialization(&mut self, global: GlobalId) -> Id {
        self.specialization(global).unwrap_or_else(|| {
            let message =
                "SPIR-V can derive a size from specialization constants only by integer and boolean operators";
            self.at(self.module.globals[global].span, |emitter| emitter.error(codes::NOT_CONSTANT, message));
            self.uint(1)
        })
    }

    fn declare_specialization(&mut self, global: &module::Global) -> Option<Id> {
        let ty = self.module.types.as_pointer(global.pointer)?.pointee;
        let TypeKind::Scalar(scalar) = self.module.types[ty] else {
            self.error(codes::NOT_REPRESENTABLE, "a specialization constant must be a scalar");
            return Some(self.undefined(ty));
        };
        let default = global.initial.and_then(|initial| self.module.as_number(initial.into()));
        let default = default.unwrap_or(Number { scalar, bits: 0 });
        let head = [self.ty(ty), self.out.id()];
        match scalar {
            Scalar::Bool if default.is_true() => self.out.declarations.push(Op::SpecConstantTrue, &head),
            Scalar::Bool => self.out.declarations.push(Op::SpecConstantFalse, &head),
            _ => self.out.declarations.push_parts(Op::SpecConstant as u32, &head, &number_words(default)),
        }
        let id = head[1];
        self.out.name(id, &global.name);
        for decoration in &global.decorations {
            if let &module::Decoration::SpecializationId(number) = decoration {
                self.decorate(id, Decoration::SpecId, &[number]);
            }
        }
        self.apply_annotations(Target::Id(id), &global.annotations);
        Some(id)
    }

    /// An operation on specialisation constants as a declaration, if a shader may have it.
    pub fn specialized_operation(&mut self, op: Op, ty: Id, operands: &[u32]) -> Option<Id> {
        use Op::*;
        match op {
            CompositeConstruct => Some(self.declare_constant(SpecConstantComposite, ty, operands)),
            UConvert if self.version < (1, 4) => None,
            SConvert | UConvert | FConvert | SNegate | Not | IAdd | ISub | IMul | UDiv | SDiv | UMod | SRem | SMod
            | ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical | BitwiseOr | BitwiseXor | BitwiseAnd
            | VectorShuffle | CompositeExtract | CompositeInsert | LogicalOr | LogicalAnd | LogicalNot
            | LogicalEqual | LogicalNotEqual | Select | IEqual | INotEqual | ULessThan | SLessThan | UGreaterThan
            | SGreaterThan | ULessThanEqual | SLessThanEqual | UGreaterThanEqual | SGreaterThanEqual => {
                let words: Words = [op as u32].into_iter().chain(operands.iter().copied()).collect();
                Some(self.declare_constant(SpecConstantOp, ty, &words))
            }
            _ => None,
        }
    }
}
