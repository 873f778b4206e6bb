//! Types and literals.

use verlan_base::{Number, Scalar};
use verlan_ir::types::{Access, Buffer, BufferKind, Length, StructId};
use verlan_ir::{Type, TypeKind};

use super::{Native, Writer};
use crate::dialect::Dialect;
use crate::expr::Expr;

impl<const CUDA: bool> Writer<'_, CUDA> {
    pub(super) fn type_name(&mut self, ty: Type) -> String {
        match self.module.types[ty] {
            TypeKind::Void => "void".into(),
            TypeKind::Scalar(scalar) => scalar_name(scalar).into(),
            TypeKind::Vector(scalar, count) => self.alias(
                ty,
                format!("{}{count}", scalar.name()),
                &format!("Vector<{}, {count}>", scalar_name(scalar)),
            ),
            TypeKind::Matrix { scalar, rows, columns } => {
                let row = self.type_name(self.part_type(ty, 0));
                self.alias(ty, format!("{}{rows}x{columns}", scalar.name()), &format!("Array<{row}, {rows}>"))
            }
            TypeKind::Array(element, Length::Unbounded) => format!("UnsizedArray<{}>", self.type_name(element)),
            TypeKind::Array(element, length) => format!("Array<{}, {}>", self.type_name(element), self.length(length)),
            TypeKind::Struct(id) => self.define_struct(id),
            TypeKind::Pointer(pointer) => match self.module.types[pointer.pointee] {
                TypeKind::Struct(id) if self.intrinsic_name(id).is_none() => {
                    self.dialect.undefined.push(id);
                    format!("struct {}*", self.name_of_struct(id))
                }
                _ => self.type_name(pointer.pointee) + "*",
            },
            TypeKind::Buffer(buffer) => self.buffer_name(buffer),
            TypeKind::Texture(texture) if CUDA => {
                if texture.access == Access::Read { "CUtexObject" } else { "CUsurfObject" }.into()
            }
            TypeKind::Texture(texture) => if texture.is_combined { "CombinedTexture" } else { "Texture" }.into(),
            TypeKind::Sampler { .. } => "SamplerState".into(),
            TypeKind::String => "const char*".into(),
            TypeKind::AccelerationStructure | TypeKind::RayQuery => self.inexpressible("ray tracing", ty).text,
            _ => self.inexpressible("a value of this type", ty).text,
        }
    }

    pub(super) fn define_struct(&mut self, id: StructId) -> String {
        self.struct_name(id, |w, _, field, name| Native::declaration(w, name, field.ty))
    }

    fn alias(&mut self, ty: Type, name: String, definition: &str) -> String {
        if self.dialect.aliases.insert(ty, name.clone()).is_none() {
            self.declare(format!("using {name} = {definition};"));
        }
        name
    }

    fn buffer_name(&mut self, buffer: Buffer) -> String {
        match buffer.kind {
            BufferKind::ByteAddress => "ByteAddressBuffer".into(),
            BufferKind::Structured => format!("StructuredBuffer<{}>", self.type_name(buffer.element)),
            BufferKind::Append | BufferKind::Consume => format!("CountedBuffer<{}>", self.type_name(buffer.element)),
            _ => self.type_name(buffer.element) + "*",
        }
    }

    pub(super) fn number(&mut self, number: Number) -> Expr {
        let (ty, name) = (Type::scalar(number.scalar), scalar_name(number.scalar));
        let (integer, float) = (number.to_int(), number.to_float());
        let text = match number.scalar {
            Scalar::Bool => number.is_true().to_string(),
            scalar if scalar.is_float() && !float.is_finite() => {
                let bits = self.number(Number { scalar: Scalar::integer(scalar.bits(), false), bits: number.bits });
                return Native::bitcast(self, bits, ty);
            }
            Scalar::F16 => return Expr::call(name, [format!("{:?}f", float as f32)], ty),
            Scalar::F32 => format!("{:?}f", float as f32),
            Scalar::F64 => format!("{float:?}"),
            Scalar::I32 if integer == i32::MIN.into() => return Expr::call(name, ["0x80000000u"], ty),
            Scalar::I64 if integer == i64::MIN.into() => return Expr::call(name, ["0x8000000000000000ull"], ty),
            Scalar::I32 => integer.to_string(),
            Scalar::U32 => format!("{integer}u"),
            // No suffix gives the same type as `uint64_t` on every system.
            Scalar::U64 => return Expr::call(name, [format!("{integer}u")], ty),
            _ => return Expr::call(name, [integer], ty),
        };
        Expr::literal(text, ty)
    }
}

fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::I32 => "int32_t",
        Scalar::U32 => "uint32_t",
        other => other.name(),
    }
}
