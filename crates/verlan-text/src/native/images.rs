//! Image instructions. C++ calls the host's `ITexture`. In CUDA, a sample that names no level reads the first.

use spirv::{ImageOperands as Kinds, Op as Spv};
use verlan_base::{BinaryOp, Scalar};
use verlan_ir::Type;
use verlan_ir::types::{Access, Texture, TextureShape};

use super::Writer;
use crate::asm::{ImageAccess, Instruction};
use crate::expr::{Expr, joined};

impl Writer<'_> {
    pub(super) fn image_instruction(&mut self, instruction: &Instruction<'_>) -> Option<Expr> {
        let (op, ty) = (instruction.op, instruction.ty);
        if let Spv::ImageQuerySize | Spv::ImageQuerySizeLod | Spv::ImageQueryLevels = op {
            return self.query(instruction);
        }
        let mut access = self.image_access(instruction)?;
        let is_sample = matches!(op, Spv::ImageSampleImplicitLod | Spv::ImageSampleExplicitLod)
            || (self.is_cuda() && op == Spv::ImageGather);
        let is_plain = access.operand(Kinds::BIAS | Kinds::MIN_LOD | Kinds::SAMPLE | Kinds::CONST_OFFSETS).is_none()
            && (self.is_cuda() || access.operand(Kinds::GRAD).is_none())
            && access.texture.shape != TextureShape::Subpass
            && (!self.is_cuda() || self.sampled_scalar(access.texture.texel).bits() == 32);
        if !is_plain || !(is_sample || matches!(op, Spv::ImageFetch | Spv::ImageRead | Spv::ImageWrite)) {
            return None;
        }
        let (scalar, count) = (if is_sample { Scalar::F32 } else { Scalar::I32 }, self.shape(access.coordinate.ty).1);
        access.coordinate = self.cast(access.coordinate, scalar);
        if let Some(offset) = access.offset() {
            let offset = Some(self.resize(offset, count)).filter(|_| !is_sample)?;
            access.coordinate = self.binary(BinaryOp::Add, access.coordinate, offset.clone(), offset.ty);
        }
        if !self.is_cuda() {
            return Some(self.call_texture(access, is_sample, ty));
        }
        let level = access.operand(Kinds::LOD).unwrap_or_else(|| self.splat(Type::scalar(scalar), 0));
        match op {
            Spv::ImageFetch => self.fetch(access, &level, ty),
            _ if is_sample => self.sample(access, level, ty),
            _ => self.surface_access(access, ty),
        }
    }

    fn call_texture(&mut self, access: ImageAccess, is_sample: bool, ty: Type) -> Expr {
        let (texture, level) = (access.image.member("texture", ty), access.operand(Kinds::LOD));
        if let Some(texel) = access.extra {
            let place = self.texel_place(&access.image, access.coordinate, texel.ty);
            return Expr::postfix(place.assignment(&texel), Type::VOID);
        }
        let type_name = self.type_name(ty);
        if is_sample {
            let name = if level.is_some() { "sample_level" } else { "sample_texel" };
            let sampler = access.sampler.unwrap_or_else(|| access.image.member("sampler", ty));
            let arguments = [texture, sampler, self.resize(access.coordinate, 4)];
            return Expr::call(&format!("{name}<{type_name}>"), arguments.into_iter().chain(level), ty);
        }
        let mut position = self.scalars(access.coordinate);
        position.extend(level.map(|level| self.cast(level, Scalar::I32)));
        position.resize(4, self.splat(Type::I32, 0));
        Expr::call(&format!("load_texel<{type_name}>"), [texture, self.gather_scalars(position)], ty)
    }

    /// In C++: the memory of one texel of a writable texture.
    pub(super) fn texel_place(&mut self, image: &Expr, coordinate: Expr, texel: Type) -> Expr {
        let coordinate = self.cast(coordinate, Scalar::U32);
        let arguments = [image.member("texture", texel), self.resize(coordinate, 4)];
        Expr::call(&format!("texel_at<{}>", self.type_name(texel)), arguments, texel)
    }

    /// CUDA's own type for a scalar or vector of 32-bit elements.
    fn cuda_type(&mut self, ty: Type) -> String {
        match self.shape(ty) {
            (_, 1) => self.type_name(ty),
            (scalar, count) => format!("::{}{count}", scalar.name()),
        }
    }

    /// The coordinates, with an integer for the layer.
    pub(super) fn coordinates(&mut self, access: &ImageAccess) -> Vec<Expr> {
        let mut coordinates = self.scalars(access.coordinate.clone());
        if let Some(layer) = coordinates.last_mut().filter(|last| access.texture.is_array && last.ty == Type::F32) {
            *layer = self.cast(Expr::call("round", [&*layer], Type::F32), Scalar::I32);
        }
        coordinates
    }

    fn sample(&mut self, access: ImageAccess, level: Expr, ty: Type) -> Option<Expr> {
        let shape = cuda_shape(access.texture)?;
        let gradients: Vec<Expr> = access.operands(Kinds::GRAD).map(|it| self.gradient(it)).collect();
        let (kind, last) = match access.extra.clone() {
            Some(channel) => (Some("gather").filter(|_| shape == "2D")?, vec![channel]),
            None if gradients.is_empty() => ("Lod", vec![level]),
            None => ("Grad", gradients),
        };
        let name = format!("tex{shape}{kind}<{}>", self.cuda_type(ty));
        let coordinates = self.coordinates(&access);
        Some(self.bitcast(Expr::call(&name, [access.image].into_iter().chain(coordinates).chain(last), ty), ty))
    }

    /// CUDA takes one, two or four elements.
    fn gradient(&mut self, gradient: Expr) -> Expr {
        let count = self.shape(gradient.ty).1.next_power_of_two();
        let gradient = self.resize(gradient, count);
        Expr::call(&format!("bit_cast<{}>", self.cuda_type(gradient.ty)), [&gradient], gradient.ty)
    }

    /// CUDA has no function that reads a texel by integer coordinates, but PTX has the instruction.
    fn fetch(&mut self, access: ImageAccess, level: &Expr, ty: Type) -> Option<Expr> {
        let mut coordinates = self.coordinates(&access);
        if access.texture.shape == TextureShape::Buffer {
            let name = format!("tex1Dfetch<{}>", self.cuda_type(ty));
            return Some(self.bitcast(Expr::call(&name, [access.image, coordinates.pop()?], ty), ty));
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

    fn query(&mut self, instruction: &Instruction<'_>) -> Option<Expr> {
        let (texture, image, _) = self.image(instruction.arguments.first()?)?;
        let level = instruction.arguments.get(1).and_then(|level| self.argument(level));
        let (wants_levels, count) = (instruction.op == Spv::ImageQueryLevels, self.shape(instruction.ty).1);
        if !self.is_cuda() {
            let level = level.map(|level| self.cast(level, Scalar::I32));
            let all = format!("{}->GetDimensions({})", image.member("texture", image.ty), joined(level));
            let name = self.names.local("dimensions", super::words::is_reserved);
            self.line(format!("TextureDimensions {name} = {all};"));
            let member = |index| match index {
                _ if wants_levels => "numberOfLevels",
                _ if texture.is_array && index == count - 1 => "arrayElementCount",
                _ => ["width", "height", "depth"][usize::from(index)],
            };
            let parts = (0..count).map(|index| Expr::postfix(format!("{name}.{}", member(index)), Type::U32)).collect();
            let answer = self.gather_scalars(parts);
            return Some(self.coerce(answer, instruction.ty));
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
pub fn cuda_shape(texture: Texture) -> Option<String> {
    let shape = ["1D", "2D", "3D", "Cubemap", "1D"].get(texture.shape as usize)?;
    Some(format!("{shape}{}", if texture.is_array { "Layered" } else { "" }))
}
