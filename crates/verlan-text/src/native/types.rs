//! Types and literals.

use verlan_base::{Number, Scalar};
use verlan_ir::types::{Access, Buffer, BufferKind, Length, StructId};
use verlan_ir::{Type, TypeKind};

use super::{Native, Writer};
use crate::dialect::Types;
use crate::expr::{Expr, Level, joined};

impl Types for Native {
    fn type_name(w: &mut Writer<'_>, ty: Type) -> String {
        match w.module.types[ty] {
            TypeKind::Void => "void".into(),
            TypeKind::Scalar(scalar) => scalar_name(scalar).into(),
            TypeKind::Vector(scalar, count) => {
                w.alias(ty, format!("{}{count}", scalar.name()), &format!("Vector<{}, {count}>", scalar_name(scalar)))
            }
            TypeKind::Matrix { scalar, rows, columns } => {
                let row = w.type_name(w.part_type(ty, 0));
                w.alias(ty, format!("{}{rows}x{columns}", scalar.name()), &format!("Array<{row}, {rows}>"))
            }
            TypeKind::Array(element, Length::Unbounded) => format!("UnsizedArray<{}>", w.type_name(element)),
            TypeKind::Array(element, length) => format!("Array<{}, {}>", w.type_name(element), w.length(length)),
            TypeKind::Struct(id) => w.define_struct(id),
            TypeKind::Pointer(pointer) => match w.module.types[pointer.pointee] {
                TypeKind::Struct(id) if w.intrinsic_name(id).is_none() => {
                    w.dialect.undefined.push(id);
                    format!("struct {}*", w.name_of_struct(id))
                }
                _ => w.type_name(pointer.pointee) + "*",
            },
            TypeKind::Buffer(buffer) => w.buffer_name(buffer),
            TypeKind::Texture(texture) if w.is_cuda() => {
                if texture.access == Access::Read { "CUtexObject" } else { "CUsurfObject" }.into()
            }
            TypeKind::Texture(texture) if texture.is_combined => "CombinedTexture".into(),
            TypeKind::Texture(texture) => if texture.access == Access::Read { "Texture" } else { "RWTexture" }.into(),
            TypeKind::Spirv(_) if w.is_cuda() => w.cooperative_type(ty),
            TypeKind::Sampler { .. } => "SamplerState".into(),
            TypeKind::String => "const char*".into(),
            TypeKind::AccelerationStructure | TypeKind::RayQuery => w.inexpressible("ray tracing", ty).text,
            _ => w.inexpressible("a value of this type", ty).text,
        }
    }

    fn declaration(w: &mut Writer<'_>, name: &str, ty: Type) -> String {
        format!("{} {name}", w.type_name(ty))
    }

    fn number(w: &mut Writer<'_>, number: Number) -> Expr {
        let (ty, name) = (Type::scalar(number.scalar), scalar_name(number.scalar));
        let (integer, float) = (number.to_int(), number.to_float());
        let text = match number.scalar {
            scalar if scalar.is_float() && !float.is_finite() => {
                let bits = Self::number(w, Number { scalar: Scalar::integer(scalar.bits(), false), bits: number.bits });
                return w.bitcast(bits, ty);
            }
            Scalar::F16 => return Expr::call(name, [format!("{:?}f", float as f32)], ty),
            Scalar::F32 => format!("{:?}f", float as f32),
            Scalar::F64 => format!("{float:?}"),
            Scalar::I64 if integer == i64::MIN.into() => return Expr::call(name, ["0x8000000000000000ull"], ty),
            // No suffix gives the same type as `uint64_t` on every system.
            Scalar::U64 => return Expr::call(name, [format!("{integer}u")], ty),
            _ => return Expr::c_integer(number, name),
        };
        Expr::literal(text, ty)
    }

    fn zero(w: &mut Writer<'_>, ty: Type) -> Expr {
        match w.module.types[ty] {
            TypeKind::Void => Expr::NOTHING,
            TypeKind::Scalar(_) => w.splat(ty, 0),
            TypeKind::Pointer(_) => Expr::call(&format!("static_cast<{}>", w.type_name(ty)), ["nullptr"], ty),
            _ => Expr::postfix(w.type_name(ty) + "{}", ty),
        }
    }

    fn construct(w: &mut Writer<'_>, ty: Type, parts: Vec<Expr>) -> Expr {
        let name = w.type_name(ty);
        match w.module.types[ty] {
            _ if w.is_splat(ty, &parts) && parts[0].level != Level::Atom => {
                Expr::call(&format!("splat<{}>", parts.len()), &parts[..1], ty)
            }
            TypeKind::Array(..) | TypeKind::Matrix { .. } => {
                Expr::postfix(format!("{name}{{{{{}}}}}", joined(parts)), ty)
            }
            _ => Expr::postfix(format!("{name}{{{}}}", joined(parts)), ty),
        }
    }
}

impl Writer<'_> {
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
}

fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::I32 => "int32_t",
        Scalar::U32 => "uint32_t",
        other => other.name(),
    }
}
