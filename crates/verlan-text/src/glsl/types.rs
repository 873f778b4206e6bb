//! Types and literals. A matrix that is not of floats is an array of its rows.

use verlan_base::{Number, Scalar};
use verlan_ir::types::{Access, Texture, TextureShape};
use verlan_ir::{Space, Type, TypeKind};

use super::{Glsl, Writer};
use crate::dialect::Types;
use crate::expr::Expr;

impl Types for Glsl {
    fn type_name(w: &mut Writer<'_>, ty: Type) -> String {
        let (base, lengths) = w.type_parts(ty);
        base + &lengths
    }

    fn declaration(w: &mut Writer<'_>, name: &str, ty: Type) -> String {
        let (base, lengths) = w.type_parts(ty);
        format!("{base} {name}{lengths}")
    }

    fn number(w: &mut Writer<'_>, number: Number) -> Expr {
        let (ty, name) = (Type::scalar(number.scalar), w.scalar_names(number.scalar).0);
        let (integer, float) = (number.to_int(), number.to_float());
        let text = match number.scalar {
            scalar if scalar.is_float() && !float.is_finite() => {
                let bits = Self::number(w, Number { scalar: Scalar::integer(scalar.bits(), false), bits: number.bits });
                return w.bitcast(bits, ty);
            }
            Scalar::F16 => format!("{:?}hf", float as f32),
            Scalar::F32 => format!("{:?}", float as f32),
            Scalar::F64 => format!("{float:?}lf"),
            Scalar::I64 if integer == i64::MIN.into() => return Expr::call(name, ["0x8000000000000000ul"], ty),
            Scalar::I64 => format!("{integer}l"),
            Scalar::U64 => format!("{integer}ul"),
            _ => return Expr::c_integer(number, name),
        };
        Expr::literal(text, ty)
    }

    fn zero(w: &mut Writer<'_>, ty: Type) -> Expr {
        match w.module.types[ty] {
            TypeKind::Void => Expr::atom("", ty),
            TypeKind::Scalar(_) | TypeKind::Vector(..) | TypeKind::Pointer(_) => Expr { ty, ..w.splat(ty, 0) },
            TypeKind::Matrix { scalar, rows, columns } => {
                let row = w.zero(w.vector(scalar, columns));
                Glsl::construct(w, ty, vec![row; rows.into()])
            }
            _ => {
                if !w.dialect.zeros.contains_key(&ty) {
                    w.enable("GL_EXT_null_initializer");
                    let type_name = Glsl::type_name(w, ty);
                    let name = w.global_name(&format!("zero_{type_name}"));
                    w.declare(format!("{type_name} {name}() {{ {type_name} value = {{}}; return value; }}\n"));
                    w.dialect.zeros.insert(ty, name);
                }
                Expr::postfix(format!("{}()", w.dialect.zeros[&ty]), ty)
            }
        }
    }

    fn construct(w: &mut Writer<'_>, ty: Type, mut parts: Vec<Expr>) -> Expr {
        if w.is_splat(ty, &parts) {
            parts.truncate(1);
        }
        Expr::call(&Self::type_name(w, ty), parts, ty)
    }
}

impl Writer<'_> {
    /// The name of a type, and the array lengths that follow a declared name.
    pub(super) fn type_parts(&mut self, ty: Type) -> (String, String) {
        let base = match self.module.types[ty] {
            TypeKind::Void => "void".into(),
            TypeKind::Scalar(scalar) => self.vector_name(scalar, 1),
            TypeKind::Vector(scalar, count) => self.vector_name(scalar, count),
            TypeKind::Matrix { scalar, rows, columns } if scalar.is_float() => {
                let prefix = self.scalar_names(scalar).1;
                if rows == columns { format!("{prefix}mat{rows}") } else { format!("{prefix}mat{rows}x{columns}") }
            }
            TypeKind::Matrix { scalar, rows, columns } => {
                return (self.vector_name(scalar, columns), format!("[{rows}]"));
            }
            TypeKind::Array(..) => {
                let (element, lengths) = self.array_parts(ty);
                let (base, inner) = self.type_parts(element);
                return (base, lengths + &inner);
            }
            TypeKind::Struct(id) => self.struct_name(id, |w, _, field, name| Glsl::declaration(w, name, field.ty)),
            TypeKind::Pointer(pointer) if pointer.space == Space::Device => self.vector_name(Scalar::U64, 1),
            TypeKind::Texture(texture) if texture.is_combined => self.sampler_name(texture, texture.is_shadow),
            TypeKind::Texture(texture) if texture.shape == TextureShape::Subpass => {
                self.image_name(texture, "subpassInput")
            }
            TypeKind::Texture(texture) => {
                self.image_name(texture, if texture.access == Access::Read { "texture" } else { "image" })
            }
            TypeKind::Sampler { is_comparison } => if is_comparison { "samplerShadow" } else { "sampler" }.into(),
            TypeKind::AccelerationStructure => {
                self.enable(if self.stage.is_ray_tracing() { "GL_EXT_ray_tracing" } else { "GL_EXT_ray_query" });
                "accelerationStructureEXT".into()
            }
            TypeKind::RayQuery => {
                self.enable("GL_EXT_ray_query");
                "rayQueryEXT".into()
            }
            _ => self.inexpressible("a value of this type", ty).text,
        };
        (base, String::new())
    }

    /// The name of a scalar type, and the prefix of its vectors and matrices.
    fn scalar_names(&mut self, scalar: Scalar) -> (&'static str, &'static str) {
        if !matches!(scalar, Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F32 | Scalar::F64) {
            self.enable("GL_EXT_shader_explicit_arithmetic_types");
        }
        let prefix = ["b", "i8", "u8", "i16", "u16", "i", "u", "i64", "u64", "f16", "", "d"][scalar as usize];
        (if scalar == Scalar::F16 { "float16_t" } else { scalar.name() }, prefix)
    }

    fn vector_name(&mut self, scalar: Scalar, count: u8) -> String {
        let (name, prefix) = self.scalar_names(scalar);
        if count == 1 { name.into() } else { format!("{prefix}vec{count}") }
    }

    pub(super) fn sampler_name(&mut self, texture: Texture, is_shadow: bool) -> String {
        self.image_name(texture, "sampler") + if is_shadow { "Shadow" } else { "" }
    }

    fn image_name(&mut self, texture: Texture, kind: &str) -> String {
        let scalar = self.sampled_scalar(texture.texel);
        if scalar.bits() == 64 {
            self.enable("GL_EXT_shader_image_int64");
        }
        let shape = ["1D", "2D", "3D", "Cube", "Buffer", ""][texture.shape as usize];
        let (samples, layers) =
            (if texture.is_multisampled { "MS" } else { "" }, if texture.is_array { "Array" } else { "" });
        format!("{}{kind}{shape}{samples}{layers}", self.scalar_names(scalar).1)
    }
}
