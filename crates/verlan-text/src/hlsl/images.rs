//! Image instructions as the methods of textures.

use spirv::{ImageOperands as Kinds, Op as Spv};
use verlan_base::Scalar;
use verlan_ir::Type;
use verlan_ir::types::{Access, TextureShape};

use super::{Hlsl, Writer};
use crate::asm::{ImageAccess, Instruction};
use crate::dialect::Types;
use crate::expr::Expr;

impl Writer<'_> {
    pub(super) fn image_instruction(&mut self, instruction: &Instruction<'_>) -> Option<Expr> {
        let (op, ty, status) = (instruction.op, instruction.ty, instruction.status.clone());
        if let Spv::ImageQuerySize | Spv::ImageQuerySizeLod | Spv::ImageQueryLevels | Spv::ImageQuerySamples = op {
            return self.query(instruction);
        }
        let access = self.image_access(instruction)?;
        match op {
            Spv::ImageSampleImplicitLod | Spv::ImageSampleExplicitLod => self.sample(&access, status, ty),
            Spv::ImageSampleDrefImplicitLod | Spv::ImageSampleDrefExplicitLod => self.sample(&access, status, ty),
            Spv::ImageGather | Spv::ImageDrefGather => self.gather(&access, op == Spv::ImageDrefGather, status, ty),
            Spv::ImageFetch | Spv::ImageRead => Some(self.fetch(&access, status, ty)),
            Spv::ImageWrite => {
                let (image, texel) = (&access.image, access.extra.as_ref()?);
                let sample = access.operand(Kinds::SAMPLE).map(|index| format!(".sample[{index}]")).unwrap_or_default();
                Some(Expr::postfix(format!("{image}{sample}[{}] = {texel}", access.coordinate), Type::VOID))
            }
            Spv::ImageQueryLod => {
                let arguments = [access.sampler?, self.bind(access.coordinate)];
                let names = ["CalculateLevelOfDetail", "CalculateLevelOfDetailUnclamped"];
                Some(Hlsl::construct(
                    self,
                    ty,
                    names.map(|name| access.image.method(name, &arguments, Type::F32)).into(),
                ))
            }
            _ => None,
        }
    }

    /// The offset, which must be given if an argument follows it.
    fn offset(&mut self, access: &ImageAccess, is_followed: bool) -> Option<Expr> {
        let count = match access.texture.shape {
            TextureShape::D1 => 1,
            TextureShape::D2 => 2,
            TextureShape::D3 => 3,
            _ => return None,
        };
        access.offset().or_else(|| is_followed.then(|| self.splat(self.vector(Scalar::I32, count), 0)))
    }

    fn sample(&mut self, access: &ImageAccess, status: Option<Expr>, ty: Type) -> Option<Expr> {
        let mut name = String::from(if access.extra.is_some() { "SampleCmp" } else { "Sample" });
        let mut arguments = vec![access.sampler.clone()?, access.coordinate.clone()];
        arguments.extend(access.extra.clone());
        let level = access.operand(Kinds::LOD);
        if access.extra.is_some() && level.as_ref().is_some_and(|level| level.text == self.splat(level.ty, 0).text) {
            name += "LevelZero";
        } else {
            for (kinds, suffix) in [(Kinds::LOD, "Level"), (Kinds::GRAD, "Grad"), (Kinds::BIAS, "Bias")] {
                name.extend(access.operand(kinds).map(|_| suffix));
                arguments.extend(access.operands(kinds));
            }
        }
        let needs_lowest = status.is_some() && level.is_none();
        let lowest = access.operand(Kinds::MIN_LOD).or_else(|| needs_lowest.then(|| self.splat(Type::F32, 0)));
        arguments.extend(self.offset(access, lowest.is_some() || status.is_some()));
        Some(access.image.method(&name, arguments.into_iter().chain(lowest).chain(status), ty))
    }

    fn gather(&mut self, access: &ImageAccess, compares: bool, status: Option<Expr>, ty: Type) -> Option<Expr> {
        let mut arguments = vec![access.sampler.clone()?, access.coordinate.clone()];
        let extra = access.extra.clone()?;
        let name = match compares {
            true => "GatherCmpRed",
            false => ["GatherRed", "GatherGreen", "GatherBlue", "GatherAlpha"]
                .get(extra.text.trim_end_matches('u').parse::<usize>().ok()?)?,
        };
        arguments.extend(compares.then_some(extra));
        match access.operand(Kinds::CONST_OFFSETS) {
            Some(offsets) => {
                let offsets = self.bind(offsets);
                arguments.extend((0..4).map(|index| offsets.index(index, ty)));
            }
            None => arguments.extend(self.offset(access, status.is_some())),
        }
        Some(access.image.method(name, arguments.into_iter().chain(status), self.vector(self.shape(ty).0, 4)))
    }

    fn fetch(&mut self, access: &ImageAccess, status: Option<Expr>, ty: Type) -> Expr {
        let sample = access.operand(Kinds::SAMPLE);
        if access.texture.shape == TextureShape::Subpass {
            return access.image.method("SubpassLoad", sample, ty);
        }
        let mut location = self.cast(access.coordinate.clone(), Scalar::I32);
        if let Some(level) = access.operand(Kinds::LOD) {
            let wider = self.vector(Scalar::I32, self.shape(location.ty).1 + 1);
            location = Expr::call(&self.type_name(wider), [location, level], wider);
        }
        let offset = if access.texture.access == Access::Read { self.offset(access, status.is_some()) } else { None };
        access.image.method("Load", [location].into_iter().chain(sample).chain(offset).chain(status), ty)
    }

    fn query(&mut self, instruction: &Instruction<'_>) -> Option<Expr> {
        let (texture, image, _) = self.image(instruction.arguments.first()?)?;
        let has_levels =
            texture.access == Access::Read && !texture.is_multisampled && texture.shape != TextureShape::Buffer;
        let count = [1, 2, 3, 2, 1, 2][texture.shape as usize] + u8::from(texture.is_array);
        let level = instruction.arguments.get(1).and_then(|level| self.argument(level));
        let level = has_levels.then(|| level.unwrap_or_else(|| self.splat(Type::U32, 0)));
        let size = self.temporary(self.vector(Scalar::U32, count));
        let last = (has_levels || texture.is_multisampled).then(|| self.temporary(Type::U32));
        let arguments = level.into_iter().chain(self.scalars(size.clone())).chain(last.clone());
        self.line(format!("{};", image.method("GetDimensions", arguments, Type::VOID)));
        let answer =
            if matches!(instruction.op, Spv::ImageQueryLevels | Spv::ImageQuerySamples) { last? } else { size };
        Some(self.coerce(answer, instruction.ty))
    }
}
