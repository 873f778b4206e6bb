//! Image instructions. With no derivatives, a sample that names no level reads the first.

use spirv::{ImageOperands as Kinds, Op as Spv};
use verlan_base::{BinaryOp, Scalar};
use verlan_ir::Type;
use verlan_ir::types::{Access, Texture, TextureShape};

use super::{Native, Writer};
use crate::asm::{ImageAccess, Instruction};
use crate::dialect::Dialect;
use crate::expr::{Expr, joined};
use crate::resources::format_name;

impl<const CUDA: bool> Writer<'_, CUDA> {
    pub(super) fn image_instruction(&mut self, instruction: &Instruction<'_>) -> Option<Expr> {
        let (op, ty) = (instruction.op, instruction.ty);
        if let Spv::ImageQuerySize | Spv::ImageQuerySizeLod | Spv::ImageQueryLevels = op {
            return self.query(instruction);
        }
        let mut access = self.image_access(instruction)?;
        let is_sample = matches!(op, Spv::ImageSampleImplicitLod | Spv::ImageSampleExplicitLod);
        let is_plain = access.operand(Kinds::GRAD | Kinds::BIAS | Kinds::MIN_LOD | Kinds::SAMPLE).is_none()
            && access.texture.shape != TextureShape::Subpass
            && self.sampled_scalar(access.texture.texel).bits() == 32;
        if !is_plain || !(is_sample || matches!(op, Spv::ImageFetch | Spv::ImageRead | Spv::ImageWrite)) {
            return None;
        }
        let (scalar, count) = (if is_sample { Scalar::F32 } else { Scalar::I32 }, self.shape(access.coordinate.ty).1);
        access.coordinate = self.cast(access.coordinate, scalar);
        if let Some(offset) = access.offset() {
            let offset = Some(self.resize(offset, count)).filter(|_| !is_sample)?;
            access.coordinate = self.binary(BinaryOp::Add, access.coordinate, offset.clone(), offset.ty);
        }
        let level = access.operand(Kinds::LOD).unwrap_or_else(|| self.splat(Type::scalar(scalar), 0));
        match (CUDA, op) {
            (false, _) => Some(self.call_texture(access, is_sample, level, ty)),
            (true, Spv::ImageFetch) => self.fetch(access, &level, ty),
            (true, _) if is_sample => self.sample(access, level, ty),
            (true, _) => self.surface_access(access, ty),
        }
    }

    fn call_texture(&mut self, access: ImageAccess, is_sample: bool, level: Expr, ty: Type) -> Expr {
        let (texture, at) = (access.image.member("texture", ty), self.resize(access.coordinate, 4));
        if let Some(texel) = access.extra {
            return Expr::call("store_texel", [texture, at, texel], Type::VOID);
        }
        let sampler = is_sample.then(|| access.sampler.unwrap_or(access.image).member("sampler", ty));
        let name = format!("{}_texel<{}>", if is_sample { "sample" } else { "load" }, self.type_name(ty));
        Expr::call(&name, [texture].into_iter().chain(sampler).chain([at, level]), ty)
    }

    /// CUDA's own type for a scalar or vector of 32-bit elements.
    fn cuda_type(&mut self, ty: Type) -> String {
        match self.shape(ty) {
            (_, 1) => self.type_name(ty),
            (scalar, count) => format!("::{}{count}", scalar.name()),
        }
    }

    /// The coordinates, with an integer for the layer.
    fn coordinates(&mut self, access: &ImageAccess) -> Vec<Expr> {
        let mut coordinates = self.scalars(access.coordinate.clone());
        if let Some(layer) = coordinates.last_mut().filter(|last| access.texture.is_array && last.ty == Type::F32) {
            *layer = self.cast(Expr::call("round", [&*layer], Type::F32), Scalar::I32);
        }
        coordinates
    }

    fn sample(&mut self, access: ImageAccess, level: Expr, ty: Type) -> Option<Expr> {
        let name = format!("tex{}Lod<{}>", cuda_shape(access.texture)?, self.cuda_type(ty));
        let coordinates = self.coordinates(&access);
        Some(Native::bitcast(
            self,
            Expr::call(&name, [access.image].into_iter().chain(coordinates).chain([level]), ty),
            ty,
        ))
    }

    /// CUDA has no function that reads a texel by integer coordinates, but PTX has the instruction.
    fn fetch(&mut self, access: ImageAccess, level: &Expr, ty: Type) -> Option<Expr> {
        let mut coordinates = self.coordinates(&access);
        if access.texture.shape == TextureShape::Buffer {
            let name = format!("tex1Dfetch<{}>", self.cuda_type(ty));
            return Some(Native::bitcast(self, Expr::call(&name, [access.image, coordinates.pop()?], ty), ty));
        }
        let dimensions = cuda_shape(access.texture)?[..2].to_ascii_lowercase();
        coordinates.rotate_right(access.texture.is_array.into());
        coordinates.resize(coordinates.len().next_power_of_two(), self.splat(Type::I32, 0));
        let (kind, class) = match self.shape(ty).0 {
            Scalar::F32 => ("f32", 'f'),
            scalar => (if scalar.is_signed_integer() { "s32" } else { "u32" }, 'r'),
        };
        let texel = self.temporary(ty);
        let outputs = joined(self.scalars(texel.clone()).iter().map(|element| format!("\"={class}\"({element})")));
        let inputs = joined([level].into_iter().chain(&coordinates).map(|value| format!("\"r\"({value})")));
        let places = joined((6..6 + coordinates.len()).map(|number| format!("%{number}")));
        let layers = if access.texture.is_array { "a" } else { "" };
        let instruction =
            format!("tex.level.{layers}{dimensions}.v4.{kind}.s32 {{%0, %1, %2, %3}}, [%4, {{{places}}}], %5;");
        self.line(format!("asm(\"{instruction}\" : {outputs} : \"l\"({}), {inputs});", access.image));
        Some(texel)
    }

    /// A surface converts nothing, so its texels must be stored as their type says.
    fn surface_access(&mut self, access: ImageAccess, ty: Type) -> Option<Expr> {
        let (scalar, count) = self.shape(access.texture.texel);
        let annotations = access.global.map(|global| &self.module.globals[global].annotations);
        let named = annotations.and_then(|all| all.find(verlan_base::Attr::Format)?.text(0)).map(String::from);
        if scalar.bits() != 32
            || named.or(format_name(access.texture.format)).is_some_and(|format| !format.contains("32"))
        {
            return Some(self.inexpressible("a writable texture whose channels are not of 32 bits", ty));
        }
        let (count, shape) = (count.next_power_of_two(), cuda_shape(access.texture)?);
        let stored = self.vector(scalar, count);
        let (mut coordinates, type_name) = (self.coordinates(&access), self.cuda_type(stored));
        coordinates[0] = Expr::infix(&coordinates[0], "*", &self.splat(Type::I32, 4 * i128::from(count)), Type::I32);
        let arguments = [access.image].into_iter().chain(coordinates).chain([Expr::atom("cudaBoundaryModeZero", ty)]);
        if let Some(texel) = access.extra {
            let texel = Expr::call(&format!("bit_cast<{type_name}>"), [self.resize(texel, count)], stored);
            return Some(Expr::call(&format!("surf{shape}write"), [texel].into_iter().chain(arguments), Type::VOID));
        }
        let texel =
            Native::bitcast(self, Expr::call(&format!("surf{shape}read<{type_name}>"), arguments, stored), stored);
        Some(self.coerce(texel, ty))
    }

    fn query(&mut self, instruction: &Instruction<'_>) -> Option<Expr> {
        let (texture, image, _) = self.image(instruction.arguments.first()?)?;
        let level = instruction.arguments.get(1).and_then(|level| self.argument(level));
        let (wants_levels, count) = (instruction.op == Spv::ImageQueryLevels, self.shape(instruction.ty).1);
        if !CUDA {
            let level = level.unwrap_or_else(|| self.splat(Type::U32, 0));
            let size =
                Expr::call("texture_size", [image.member("texture", image.ty), level], self.vector(Scalar::U32, 4));
            return Some(if wants_levels { self.swizzle(&size, &[3]) } else { self.coerce(size, instruction.ty) });
        }
        let unit = if texture.access == Access::Read { "txq" } else { "suq" };
        let (answer, level) = (self.temporary(self.vector(Scalar::U32, count)), level.map(|level| self.bind(level)));
        for (element, index) in self.scalars(answer.clone()).into_iter().zip(0..) {
            let (property, level) = match index {
                _ if wants_levels => ("num_mipmap_levels", None),
                _ if texture.is_array && index == count - 1 => ("array_size", None),
                _ => (["width", "height", "depth"][usize::from(index)], level.as_ref()),
            };
            let (form, place, input) =
                level.map_or(("", "", String::new()), |it| (".level", ", %2", format!(", \"r\"({it})")));
            self.line(format!(
                "asm(\"{unit}{form}.{property}.b32 %0, [%1]{place};\" : \"=r\"({element}) : \"l\"({image}){input});"
            ));
        }
        Some(self.coerce(answer, instruction.ty))
    }
}

/// The shape as it is in the names of CUDA's functions.
fn cuda_shape(texture: Texture) -> Option<String> {
    let shape = ["1D", "2D", "3D", "Cubemap", "1D"].get(texture.shape as usize)?;
    Some(format!("{shape}{}", if texture.is_array { "Layered" } else { "" }))
}
