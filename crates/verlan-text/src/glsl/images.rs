//! Image instructions.

use spirv::{ImageOperands as Kinds, Op as Spv};
use verlan_base::Scalar;
use verlan_ir::Type;
use verlan_ir::types::{Access, TextureShape};

use super::{Glsl, Writer};
use crate::asm::{ImageAccess, Instruction};
use crate::dialect::{Dialect, Types};
use crate::expr::Expr;

const OFFSET: Kinds = Kinds::OFFSET.union(Kinds::CONST_OFFSET);

/// A call of a built-in function, whose sparse form takes the texel between `head` and `tail`.
struct Call {
    name: String,
    head: Vec<Expr>,
    tail: Vec<Expr>,
}

impl Call {
    fn new(name: &str, head: impl IntoIterator<Item = Expr>, tail: impl IntoIterator<Item = Expr>) -> Call {
        Call { name: name.into(), head: head.into_iter().collect(), tail: tail.into_iter().collect() }
    }
}

impl Writer<'_> {
    pub(super) fn image_instruction(&mut self, instruction: &Instruction<'_>) -> Option<Expr> {
        let (op, ty) = (instruction.op, instruction.ty);
        if let Spv::ImageQuerySize | Spv::ImageQuerySizeLod | Spv::ImageQueryLevels | Spv::ImageQuerySamples = op {
            return self.query(instruction);
        }
        if op == Spv::ImageSparseTexelsResident {
            self.enable("GL_ARB_sparse_texture2");
            let status = self.argument(instruction.arguments.first()?);
            return Some(Expr::call("sparseTexelsResidentARB", self.signed(status), ty));
        }
        let access = self.image_access(instruction)?;
        let call = match op {
            Spv::ImageSampleImplicitLod | Spv::ImageSampleExplicitLod => self.sample(access),
            Spv::ImageSampleDrefImplicitLod | Spv::ImageSampleDrefExplicitLod => self.sample(access),
            Spv::ImageGather | Spv::ImageDrefGather => match access.operand(Kinds::CONST_OFFSETS) {
                Some(offsets) if instruction.status.is_none() => return self.gather_apart(access, op, offsets, ty),
                Some(offsets) => {
                    self.gather(&access, op, Some(offsets)).map(|call| Call { name: call.name + "s", ..call })
                }
                None => self.gather(&access, op, access.offset()),
            },
            Spv::ImageQueryLod => {
                Some(Call::new("textureQueryLod", [self.combined(&access, None)?, access.coordinate], []))
            }
            Spv::ImageFetch | Spv::ImageRead | Spv::ImageWrite => Some(self.texel_access(access, op)),
            _ => None,
        };
        let Call { name, head, tail } = call?;
        let Some(status) = &instruction.status else { return Some(Expr::call(&name, head.iter().chain(&tail), ty)) };
        self.enable("GL_ARB_sparse_texture2");
        let name = format!("sparse{}{}ARB", name[..1].to_ascii_uppercase(), name[1..].trim_end_matches("ARB"));
        let texel = self.temporary(ty);
        let code = Expr::call(&name, head.iter().chain([&texel]).chain(&tail), Type::I32);
        self.effect(format!("{status} = uint({code});"));
        Some(texel)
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

    fn sample(&mut self, access: ImageAccess) -> Option<Call> {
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
        for (kinds, suffix) in
            [(Kinds::LOD, "Lod"), (Kinds::GRAD, "Grad"), (OFFSET, "Offset"), (Kinds::MIN_LOD, "ClampARB")]
        {
            if access.operand(kinds).is_some() {
                name.push_str(suffix);
                arguments.extend(access.operands(kinds));
            }
        }
        if name.ends_with("ARB") {
            self.enable("GL_ARB_sparse_texture_clamp");
        }
        Some(Call::new(&name, arguments, access.operand(Kinds::BIAS)))
    }

    fn gather(&mut self, access: &ImageAccess, op: Spv, offset: Option<Expr>) -> Option<Call> {
        let compares = op == Spv::ImageDrefGather;
        let head = [self.combined(access, Some(compares))?, access.coordinate.clone()];
        let (reference, channel) =
            if compares { (access.extra.clone(), None) } else { (None, self.signed(access.extra.clone())) };
        let name = if offset.is_some() { "textureGatherOffset" } else { "textureGather" };
        Some(Call::new(name, head.into_iter().chain(reference).chain(offset), channel))
    }

    /// Each texel comes from a gather of its own, so the offsets need not be constant.
    fn gather_apart(&mut self, mut access: ImageAccess, op: Spv, offsets: Expr, ty: Type) -> Option<Expr> {
        access.coordinate = self.bind(access.coordinate);
        let (offsets, element) = (self.bind(offsets), self.part_type(ty, 0));
        let corner = |index: u8| {
            let Call { name, head, tail } = self.gather(&access, op, Some(offsets.index(index, ty)))?;
            Some(Expr::call(&name, head.iter().chain(&tail), ty).swizzle([index], element))
        };
        let corners = (0..4).map(corner).collect::<Option<_>>()?;
        Some(Glsl::construct(self, ty, corners))
    }

    fn texel_access(&mut self, access: ImageAccess, op: Spv) -> Call {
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
        Call::new(name, [Some(access.image), coordinate, level, offset, access.extra].into_iter().flatten(), [])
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
