//! Image instructions. WGSL takes the layer of an array apart from the coordinate.

use spirv::{ImageOperands as Kinds, Op as Spv};
use verlan_base::{BinaryOp, Scalar};
use verlan_ir::Type;
use verlan_ir::types::{Access, TextureShape};

use super::{Wgsl, Writer};
use crate::asm::{ImageAccess, Instruction};
use crate::dialect::Types;
use crate::expr::Expr;

impl Writer<'_> {
    pub(super) fn image_instruction(&mut self, instruction: &Instruction<'_>) -> Option<Expr> {
        let (op, ty) = (instruction.op, instruction.ty);
        if let Spv::ImageQuerySize | Spv::ImageQuerySizeLod | Spv::ImageQueryLevels | Spv::ImageQuerySamples = op {
            return self.query(instruction);
        }
        let mut access = self.image_access(instruction)?;
        access.texture.is_shadow |= access.global.is_some_and(|global| self.is_compared(global));
        // A depth texture gives one float.
        let texel = if access.texture.is_shadow && op != Spv::ImageWrite { Type::F32 } else { ty };
        let value = match op {
            Spv::ImageSampleImplicitLod | Spv::ImageSampleExplicitLod => self.sample(&access, texel)?,
            Spv::ImageSampleDrefImplicitLod | Spv::ImageSampleDrefExplicitLod => self.sample(&access, texel)?,
            Spv::ImageGather | Spv::ImageDrefGather => self.gather(&access, op == Spv::ImageDrefGather, ty)?,
            Spv::ImageFetch | Spv::ImageRead | Spv::ImageWrite => self.texel_access(access, texel),
            _ => return None,
        };
        Some(self.coerce(value, ty))
    }

    /// The coordinate, and then the layer if there is one.
    fn layered(&mut self, access: &ImageAccess) -> Vec<Expr> {
        if !access.texture.is_array {
            return vec![access.coordinate.clone()];
        }
        let (whole, (scalar, count)) = (self.bind(access.coordinate.clone()), self.shape(access.coordinate.ty));
        let mut layer = self.elements(&whole, count - 1..count);
        if scalar.is_float() {
            layer = self.cast(Expr::call("round", [&layer], layer.ty), Scalar::I32);
        }
        vec![self.elements(&whole, 0..count - 1), layer]
    }

    fn sample(&mut self, access: &ImageAccess, ty: Type) -> Option<Expr> {
        let mut arguments = vec![access.image.clone(), access.sampler.clone()?];
        arguments.extend(self.layered(access));
        let (is_depth, level) = (access.texture.is_shadow, access.operand(Kinds::LOD));
        let change = access.operand(Kinds::GRAD | Kinds::BIAS);
        if access.operand(Kinds::MIN_LOD).is_some() || (is_depth && change.is_some()) {
            return None;
        }
        if access.operand(Kinds::LOD | Kinds::GRAD).is_none() {
            self.take_derivatives()?;
        }
        let (suffix, last): (_, Vec<Expr>) = match (access.extra.clone(), level) {
            (Some(reference), None) => ("Compare", vec![reference]),
            (Some(reference), Some(level)) if level.text == self.splat(level.ty, 0).text => {
                ("CompareLevel", vec![reference])
            }
            (Some(_), Some(_)) => return None,
            (None, Some(level)) => ("Level", vec![if is_depth { self.cast(level, Scalar::I32) } else { level }]),
            (None, None) if access.operand(Kinds::GRAD).is_some() => ("Grad", access.operands(Kinds::GRAD).collect()),
            (None, None) => (if change.is_some() { "Bias" } else { "" }, change.into_iter().collect()),
        };
        if access.texture.shape == TextureShape::D1 && (matches!(suffix, "Grad" | "Bias") || access.offset().is_some())
        {
            return None;
        }
        Some(Expr::call(
            &format!("textureSample{suffix}"),
            arguments.into_iter().chain(last).chain(access.offset()),
            ty,
        ))
    }

    fn gather(&mut self, access: &ImageAccess, compares: bool, ty: Type) -> Option<Expr> {
        if access.has_variable_offset {
            return Some(self.inexpressible("a gather whose offset is not one constant", ty));
        }
        let channel = access.extra.clone().filter(|_| !access.texture.is_shadow);
        let reference = access.extra.clone().filter(|_| compares);
        let head = channel.into_iter().chain([access.image.clone(), access.sampler.clone()?]);
        let arguments = head.chain(self.layered(access)).chain(reference).chain(access.offset());
        Some(Expr::call(if compares { "textureGatherCompare" } else { "textureGather" }, arguments, ty))
    }

    fn texel_access(&mut self, access: ImageAccess, ty: Type) -> Expr {
        let mut position = self.layered(&access);
        if let Some(offset) = access.offset() {
            position[0] = self.binary(BinaryOp::Add, position[0].clone(), offset, position[0].ty);
        }
        let level = access.operand(Kinds::LOD | Kinds::SAMPLE);
        let name = if access.extra.is_some() { "textureStore" } else { "textureLoad" };
        Expr::call(name, [access.image].into_iter().chain(position).chain(level).chain(access.extra), ty)
    }

    fn query(&mut self, instruction: &Instruction<'_>) -> Option<Expr> {
        let (texture, image, _) = self.image(instruction.arguments.first()?)?;
        let ask = |name| Expr::call(name, [&image], Type::U32);
        let answer = match instruction.op {
            Spv::ImageQueryLevels => ask("textureNumLevels"),
            Spv::ImageQuerySamples => ask("textureNumSamples"),
            _ => {
                let level = instruction.arguments.get(1).filter(|_| texture.access == Access::Read);
                let level = level.and_then(|level| self.argument(level));
                let count = self.shape(instruction.ty).1;
                let plane = self.vector(Scalar::U32, count.checked_sub(texture.is_array.into()).filter(|&it| it > 0)?);
                let size = Expr::call("textureDimensions", [&image].into_iter().chain(&level), plane);
                match texture.is_array {
                    true => Wgsl::construct(self, self.vector(Scalar::U32, count), vec![size, ask("textureNumLayers")]),
                    false => size,
                }
            }
        };
        Some(self.coerce(answer, instruction.ty))
    }
}
