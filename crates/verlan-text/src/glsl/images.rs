//! Image instructions.

use spirv::{ImageOperands as Kinds, Op as Spv};
use verlan_base::Scalar;
use verlan_ir::Type;
use verlan_ir::types::{Access, TextureShape};

use super::{Glsl, Writer};
use crate::asm::{ImageAccess, Instruction};
use crate::dialect::Dialect;
use crate::expr::Expr;

const OFFSET: Kinds = Kinds::OFFSET.union(Kinds::CONST_OFFSET);

impl Writer<'_> {
    pub(super) fn image_instruction(&mut self, instruction: &Instruction<'_>) -> Option<Expr> {
        let (op, ty) = (instruction.op, instruction.ty);
        if let Spv::ImageQuerySize | Spv::ImageQuerySizeLod | Spv::ImageQueryLevels | Spv::ImageQuerySamples = op {
            return self.query(instruction);
        }
        let access = self.image_access(instruction)?;
        match op {
            Spv::ImageSampleImplicitLod | Spv::ImageSampleExplicitLod => self.sample(access, ty),
            Spv::ImageSampleDrefImplicitLod | Spv::ImageSampleDrefExplicitLod => self.sample(access, ty),
            Spv::ImageGather | Spv::ImageDrefGather => self.gather(access, op == Spv::ImageDrefGather, ty),
            Spv::ImageQueryLod => {
                Some(Expr::call("textureQueryLod", [self.combined(&access, None)?, access.coordinate], ty))
            }
            Spv::ImageFetch | Spv::ImageRead | Spv::ImageWrite => Some(self.texel_access(access, op, ty)),
            _ => None,
        }
    }

    /// The texture with its sampler. A combined one must have been declared for comparing, or not, as `compares` says.
    fn combined(&mut self, access: &ImageAccess, compares: Option<bool>) -> Option<Expr> {
        let Some(sampler) = &access.sampler else {
            return compares.is_none_or(|compares| compares == access.texture.is_shadow).then(|| access.image.clone());
        };
        let name = self.sampler_name(access.texture, compares == Some(true));
        let both = Expr::call(&name, [&access.image, sampler], access.image.ty);
        Some(if both.text.contains("nonuniformEXT(") { Glsl::non_uniform(self, both) } else { both })
    }

    fn signed(&mut self, value: Option<Expr>) -> Option<Expr> {
        Some(self.cast(value?, Scalar::I32))
    }

    fn sample(&mut self, access: ImageAccess, ty: Type) -> Option<Expr> {
        let mut arguments = vec![self.combined(&access, Some(access.extra.is_some()))?, access.coordinate.clone()];
        if let Some(reference) = access.extra.clone() {
            // The depth is the coordinate's last element, and never one of its first two.
            match self.shape(access.coordinate.ty).1 {
                4 => arguments.push(reference),
                count => {
                    let padding = (count == 1).then(|| self.zero(Type::F32));
                    let parts = [access.coordinate.clone()].into_iter().chain(padding).chain([reference]);
                    arguments[1] = Expr::call(
                        &format!("vec{}", count.max(2) + 1),
                        parts,
                        self.vector(Scalar::F32, count.max(2) + 1),
                    );
                }
            }
            if access.texture.is_array || access.texture.shape == TextureShape::Cube {
                self.enable("GL_EXT_texture_shadow_lod");
            }
        }
        let mut name = String::from("texture");
        for (kinds, suffix) in [
            (Kinds::LOD, "Lod"),
            (Kinds::GRAD, "Grad"),
            (OFFSET, "Offset"),
            (Kinds::MIN_LOD, "ClampARB"),
            (Kinds::BIAS, ""),
        ] {
            if access.operand(kinds).is_some() {
                name.push_str(suffix);
                arguments.extend(access.operands(kinds));
            }
        }
        if name.ends_with("ARB") {
            self.enable("GL_ARB_sparse_texture_clamp");
        }
        Some(Expr::call(&name, arguments, ty))
    }

    fn gather(&mut self, access: ImageAccess, compares: bool, ty: Type) -> Option<Expr> {
        let head = [self.combined(&access, Some(compares))?, access.coordinate.clone()];
        let (reference, channel) =
            if compares { (access.extra.clone(), None) } else { (None, self.signed(access.extra.clone())) };
        let gather = |name, head: &[Expr], offset: Option<Expr>| {
            Expr::call(name, head.iter().chain(&reference).chain(&offset).chain(&channel), ty)
        };
        let Some(offsets) = access.operand(Kinds::CONST_OFFSETS) else {
            let offset = access.operand(OFFSET);
            return Some(gather(if offset.is_some() { "textureGatherOffset" } else { "textureGather" }, &head, offset));
        };
        // Each texel comes from a gather of its own, so the offsets need not be constant.
        let ([sampler, coordinate], offsets) = (head, self.bind(offsets));
        let (head, element) = ([sampler, self.bind(coordinate)], self.part_type(ty, 0));
        let corner =
            |index: u8| gather("textureGatherOffset", &head, Some(offsets.index(index, ty))).swizzle([index], element);
        Some(Glsl::construct(self, ty, (0..4).map(corner).collect()))
    }

    fn texel_access(&mut self, access: ImageAccess, op: Spv, ty: Type) -> Expr {
        let offset = access.operand(OFFSET);
        let name = match op {
            Spv::ImageWrite => "imageStore",
            Spv::ImageRead if access.texture.shape == TextureShape::Subpass => "subpassLoad",
            Spv::ImageRead => "imageLoad",
            _ => {
                self.enable("GL_EXT_samplerless_texture_functions");
                if offset.is_some() { "texelFetchOffset" } else { "texelFetch" }
            }
        };
        let coordinate = self.signed(Some(access.coordinate.clone())).filter(|_| name != "subpassLoad");
        let level = self.signed(access.operand(Kinds::LOD | Kinds::SAMPLE));
        Expr::call(name, [Some(access.image), coordinate, level, offset, access.extra].into_iter().flatten(), ty)
    }

    fn query(&mut self, instruction: &Instruction<'_>) -> Option<Expr> {
        let (texture, image, _) = self.image(instruction.arguments.first()?)?;
        let is_sampled = texture.access == Access::Read;
        if is_sampled {
            self.enable("GL_EXT_samplerless_texture_functions");
        }
        let name = match (instruction.op, is_sampled) {
            (Spv::ImageQueryLevels, _) => "textureQueryLevels",
            (Spv::ImageQuerySamples, true) => "textureSamples",
            (Spv::ImageQuerySamples, false) => "imageSamples",
            (_, true) => "textureSize",
            (_, false) => "imageSize",
        };
        let level = instruction.arguments.get(1).and_then(|level| self.argument(level));
        let (scalar, count) = self.shape(instruction.ty);
        let size =
            Expr::call(name, [Some(image), self.signed(level)].into_iter().flatten(), self.vector(Scalar::I32, count));
        Some(self.cast(size, scalar))
    }
}
