//! Types and literals.

use verlan_base::{Number, Scalar};
use verlan_ir::types::{Access, Length, Texture, TextureShape};
use verlan_ir::{Type, TypeKind};

use super::{Wgsl, Writer};
use crate::dialect::Types;
use crate::expr::Expr;
use crate::resources::format_name;

impl Types for Wgsl {
    fn type_name(w: &mut Writer<'_>, ty: Type) -> String {
        match w.module.types[ty] {
            TypeKind::Scalar(scalar) => w.scalar_names(scalar).0.into(),
            TypeKind::Vector(scalar, count) => format!("vec{count}{}", w.scalar_names(scalar).1),
            TypeKind::Matrix { scalar, rows, columns } if scalar.is_float() => {
                format!("mat{rows}x{columns}{}", w.scalar_names(scalar).1)
            }
            TypeKind::Matrix { rows, .. } => format!("array<{}, {rows}>", w.type_name(w.part_type(ty, 0))),
            TypeKind::Array(element, Length::Unbounded) => format!("array<{}>", w.type_name(element)),
            TypeKind::Array(_, Length::Specialized(_)) => {
                w.inexpressible("an array of specialised length that is not a group-shared variable", ty).text
            }
            TypeKind::Array(element, length) => format!("array<{}, {}>", w.type_name(element), w.length(length)),
            TypeKind::Struct(id) if w.storage.atomics.contains(&id) => match w.part_type(ty, 0) {
                content @ (Type::I32 | Type::U32) => format!("atomic<{}>", w.type_name(content)),
                _ => w.inexpressible("an atomic that is not a 32-bit integer", ty).text,
            },
            TypeKind::Struct(id) => match w.buffer_array(ty) {
                Some(array) => w.type_name(array),
                None => w.struct_name(id, |w, index, field, name| {
                    let size = w.storage.sizes.get(&(id, index)).map(|size| format!("@size({size}) "));
                    format!("{}{name}: {}", size.unwrap_or_default(), w.type_name(field.ty))
                }),
            },
            TypeKind::Sampler { is_comparison } => if is_comparison { "sampler_comparison" } else { "sampler" }.into(),
            TypeKind::Texture(texture) => w.texture_name(texture),
            TypeKind::Pointer(_) => w.inexpressible("a pointer", ty).text,
            TypeKind::AccelerationStructure | TypeKind::RayQuery => w.inexpressible("ray tracing", ty).text,
            _ => w.inexpressible("a value of this type", ty).text,
        }
    }

    fn declaration(w: &mut Writer<'_>, name: &str, ty: Type) -> String {
        format!("{name}: {}", w.type_name(ty))
    }

    fn number(w: &mut Writer<'_>, number: Number) -> Expr {
        let (ty, suffix) = (Type::scalar(number.scalar), w.scalar_names(number.scalar).1);
        let (integer, float) = (number.to_int(), number.to_float());
        let text = match number.scalar {
            Scalar::Bool => number.is_true().to_string(),
            scalar if scalar.is_float() && !float.is_finite() => {
                let value = Expr::call("float_from_bits", [format!("{:#x}u", (float as f32).to_bits())], Type::F32);
                return w.cast(value, scalar);
            }
            // The shortest digits of the largest float are above it.
            Scalar::F32 if float.abs() == f32::MAX.into() => format!("{float:?}f"),
            scalar if scalar.is_float() => format!("{:?}{suffix}", float as f32),
            Scalar::I32 if integer == i32::MIN.into() => return Expr::call("i32", [integer], ty),
            _ => format!("{integer}{suffix}"),
        };
        Expr::literal(text, ty)
    }

    fn zero(w: &mut Writer<'_>, ty: Type) -> Expr {
        match w.module.types[ty] {
            TypeKind::Void => Expr::NOTHING,
            TypeKind::Scalar(_) => w.splat(ty, 0),
            _ => Expr::postfix(w.type_name(ty) + "()", ty),
        }
    }

    fn construct(w: &mut Writer<'_>, ty: Type, mut parts: Vec<Expr>) -> Expr {
        if w.is_splat(ty, &parts) {
            parts.truncate(1);
        }
        Expr::call(&w.type_name(ty), parts, ty)
    }
}

impl Writer<'_> {
    /// The name of a scalar type, and the end of the names of its vectors and matrices.
    fn scalar_names(&mut self, scalar: Scalar) -> (&'static str, &'static str) {
        match scalar {
            Scalar::Bool => ("bool", "<bool>"),
            Scalar::I32 => ("i32", "i"),
            Scalar::U32 => ("u32", "u"),
            Scalar::F32 => ("f32", "f"),
            Scalar::F16 => {
                self.enable("f16");
                ("f16", "h")
            }
            _ => {
                self.inexpressible(format!("the type `{}`", scalar.name()), Type::VOID);
                ("", "")
            }
        }
    }

    pub(super) fn texture_name(&mut self, texture: Texture) -> String {
        let shape = match (texture.shape, texture.is_array) {
            (TextureShape::D1, false) => "1d",
            (TextureShape::D2, false) => "2d",
            (TextureShape::D2, true) if !texture.is_multisampled => "2d_array",
            (TextureShape::D3, false) => "3d",
            (TextureShape::Cube, false) => "cube",
            (TextureShape::Cube, true) => "cube_array",
            (TextureShape::Buffer, _) => return self.inexpressible("a typed buffer", Type::VOID).text,
            (TextureShape::Subpass, _) => return self.inexpressible("a subpass input", Type::VOID).text,
            _ => return self.inexpressible("layers in a texture that is 1D or multisampled", Type::VOID).text,
        };
        let samples = if texture.is_multisampled { "multisampled_" } else { "" };
        let access = match texture.access {
            Access::Read if texture.is_shadow => return format!("texture_depth_{samples}{shape}"),
            Access::Read => {
                return format!(
                    "texture_{samples}{shape}<{}>",
                    self.scalar_names(self.sampled_scalar(texture.texel)).0
                );
            }
            Access::ReadWrite if samples.is_empty() => "read_write",
            Access::Write if samples.is_empty() => "write",
            _ => return self.inexpressible("a texture with this access", Type::VOID).text,
        };
        format!("texture_storage_{shape}<{}, {access}>", self.texel_format(texture))
    }

    /// Without a format in the source, it is the one that holds the texel's type.
    fn texel_format(&mut self, texture: Texture) -> String {
        let (scalar, count) = self.shape(texture.texel);
        let name = format_name(texture.format).unwrap_or_else(|| {
            let kind = if scalar.is_float() {
                "f"
            } else if scalar.is_signed_integer() {
                "i"
            } else {
                "ui"
            };
            format!("{}{}{kind}", ["r", "rg", "rgba", "rgba"][usize::from(count) - 1], scalar.bits())
        });
        let endings = [("_snorm", "snorm"), ("ui", "uint"), ("i", "sint"), ("f", "float"), ("", "unorm")];
        match &*name {
            "r11f_g11f_b10f" => "rg11b10ufloat".into(),
            _ if name.contains("64") => self.inexpressible("a texture of 64-bit texels", Type::VOID).text,
            _ => endings
                .iter()
                .find_map(|(ending, kind)| Some(name.strip_suffix(ending)?.replace('_', "") + kind))
                .unwrap_or(name),
        }
    }
}
