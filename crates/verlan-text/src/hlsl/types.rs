//! Types and literals.

use verlan_base::options::MatrixOrder;
use verlan_base::{Number, Scalar};
use verlan_ir::types::{Access, Field, Texture};
use verlan_ir::{Type, TypeKind};

use super::{Hlsl, Writer};
use crate::dialect::Types;
use crate::expr::{Expr, Level, joined};

impl Types for Hlsl {
    fn type_name(w: &mut Writer<'_>, ty: Type) -> String {
        match w.module.types[ty] {
            TypeKind::Void => "void".into(),
            TypeKind::Scalar(scalar) => w.scalar_name(scalar).into(),
            TypeKind::Vector(scalar, count) => format!("{}{count}", w.scalar_name(scalar)),
            TypeKind::Matrix { scalar, rows, columns } => format!("{}{rows}x{columns}", w.scalar_name(scalar)),
            TypeKind::Array(..) => w.array_name(ty),
            TypeKind::Struct(id) => w.struct_name(id, |w, _, field, name| {
                let member = w.member(field, name);
                if w.dialect.stage_structs.contains(&id) {
                    w.with_semantic(member, &field.annotations, field.ty, name)
                } else {
                    member
                }
            }),
            TypeKind::Texture(texture) => w.texture_name(texture),
            TypeKind::Sampler { is_comparison } => sampler_name(is_comparison).into(),
            TypeKind::AccelerationStructure => "RaytracingAccelerationStructure".into(),
            // The flags of the source's type are given when the ray is traced.
            TypeKind::RayQuery => "RayQuery<RAY_FLAG_NONE>".into(),
            TypeKind::Stream { vertex, corners } => {
                format!("{}Stream<{}>", ["Point", "Line", "Triangle"][usize::from(corners) - 1], w.type_name(vertex))
            }
            TypeKind::Pointer(_) => w.inexpressible("a pointer", ty).text,
            _ => w.inexpressible("a value of this type", ty).text,
        }
    }

    fn declaration(w: &mut Writer<'_>, name: &str, ty: Type) -> String {
        let (element, lengths) = w.array_parts(ty);
        format!("{} {name}{lengths}", w.type_name(element))
    }

    fn number(w: &mut Writer<'_>, number: Number) -> Expr {
        let (ty, name) = (Type::scalar(number.scalar), w.scalar_name(number.scalar));
        let (integer, float) = (number.to_int(), number.to_float());
        let text = match number.scalar {
            scalar if scalar.is_float() && !float.is_finite() => {
                let value = Expr::call("asfloat", [format!("{:#x}u", (float as f32).to_bits())], Type::F32);
                return w.cast(value, scalar);
            }
            Scalar::F16 => return Expr::call(name, [format!("{:?}", float as f32)], ty),
            Scalar::F32 => format!("{:?}f", float as f32),
            Scalar::F64 => format!("{float:?}L"),
            Scalar::I64 if integer == i64::MIN.into() => return Expr::call(name, ["0x8000000000000000ull"], ty),
            Scalar::I64 => format!("{integer}ll"),
            Scalar::U64 => format!("{integer}ull"),
            _ => return Expr::c_integer(number, name),
        };
        Expr::literal(text, ty)
    }

    fn zero(w: &mut Writer<'_>, ty: Type) -> Expr {
        match w.module.types[ty] {
            TypeKind::Void => Expr::NOTHING,
            TypeKind::Scalar(_) => w.splat(ty, 0),
            _ => w.c_cast(&Expr::atom("0", ty), ty),
        }
    }

    fn construct(w: &mut Writer<'_>, ty: Type, parts: Vec<Expr>) -> Expr {
        match w.module.types[ty] {
            _ if w.is_splat(ty, &parts) => w.c_cast(&parts[0], ty),
            TypeKind::Vector(..) | TypeKind::Matrix { .. } => Expr::call(&w.type_name(ty), parts, ty),
            _ => Expr::new(format!("{{ {} }}", joined(parts)), ty, Level::List),
        }
    }
}

impl Writer<'_> {
    fn scalar_name(&mut self, scalar: Scalar) -> &'static str {
        if scalar.is_integer() && scalar.bits() == 8 {
            self.inexpressible(format!("the type `{}`", scalar.name()), Type::VOID);
        }
        if scalar == Scalar::F16 { "float16_t" } else { scalar.name() }
    }

    fn array_name(&mut self, ty: Type) -> String {
        if !self.dialect.arrays.contains_key(&ty) {
            let (element, lengths) = self.array_parts(ty);
            let element = self.type_name(element);
            let name = self.global_name(&format!("{element}{lengths}"));
            self.declare(format!("typedef {element} {name}{lengths};"));
            self.dialect.arrays.insert(ty, name);
        }
        self.dialect.arrays[&ty].clone()
    }

    /// A matrix always says its order, so that the next compiler's default does not matter.
    pub(super) fn member(&mut self, field: &Field, name: &str) -> String {
        let order = match (self.module.types[self.module.types.innermost(field.ty)], field.order) {
            (TypeKind::Matrix { .. }, MatrixOrder::RowMajor) => "row_major ",
            (TypeKind::Matrix { .. }, MatrixOrder::ColumnMajor) => "column_major ",
            _ => "",
        };
        format!("{order}{}", Hlsl::declaration(self, name, field.ty))
    }

    fn texture_name(&mut self, texture: Texture) -> String {
        let shape =
            ["Texture1D", "Texture2D", "Texture3D", "TextureCube", "Buffer", "SubpassInput"][texture.shape as usize];
        let samples = if texture.is_multisampled { "MS" } else { "" };
        let layers = if texture.is_array { "Array" } else { "" };
        format!("{}{shape}{samples}{layers}<{}>", access_prefix(texture.access), self.type_name(texture.texel))
    }

    pub(super) fn c_cast(&mut self, value: &Expr, ty: Type) -> Expr {
        Expr::new(format!("({}){}", self.type_name(ty), value.within(Level::Postfix)), ty, Level::Prefix)
    }
}

pub fn sampler_name(is_comparison: bool) -> &'static str {
    if is_comparison { "SamplerComparisonState" } else { "SamplerState" }
}

pub fn access_prefix(access: Access) -> &'static str {
    match access {
        Access::Read => "",
        Access::RasterizerOrdered => "RasterizerOrdered",
        Access::Feedback => "Feedback",
        Access::ReadWrite | Access::Write => "RW",
    }
}
