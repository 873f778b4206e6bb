//! Image types, and what operations on them require.

use spirv::{Capability, Dim, Op};
use verlan_base::Scalar;
use verlan_ir::types::{Access, Texture, TextureShape};
use verlan_ir::{Space, Type, TypeKind};

use crate::emitter::Emitter;
use crate::grammar::Kind;
use crate::writer::Id;

pub fn is_storage(texture: Texture) -> bool {
    texture.access != Access::Read && texture.shape != TextureShape::Subpass
}

impl Emitter<'_> {
    /// The element of what image operations give and take. Vulkan has none narrower than 32 bits, and no `double`.
    pub fn sampled_scalar(&self, texel: Type) -> Scalar {
        let types = &self.module.types;
        let mut texel = self.module.types.innermost(texel);
        while let Some(first) = types.as_struct(texel).and_then(|definition| definition.fields.first()) {
            texel = self.module.types.innermost(first.ty);
        }
        match types.scalar_of(texel) {
            Some(scalar) if !scalar.is_float() => Scalar::integer(scalar.bits().max(32), scalar.is_signed_integer()),
            _ => Scalar::F32,
        }
    }

    pub fn image_type(&mut self, texture: Texture) -> Id {
        const UNKNOWN_DEPTH: u32 = 2;
        let is_storage = is_storage(texture);
        let (dim, when_sampled, when_storage) = match texture.shape {
            TextureShape::D1 => (Dim::Dim1D, Some(Capability::Sampled1D), Some(Capability::Image1D)),
            TextureShape::D2 => (Dim::Dim2D, None, None),
            TextureShape::D3 => (Dim::Dim3D, None, None),
            TextureShape::Cube if texture.is_array => {
                (Dim::DimCube, Some(Capability::SampledCubeArray), Some(Capability::ImageCubeArray))
            }
            TextureShape::Cube => (Dim::DimCube, None, None),
            TextureShape::Buffer => (Dim::DimBuffer, Some(Capability::SampledBuffer), Some(Capability::ImageBuffer)),
            TextureShape::Subpass => (Dim::DimSubpassData, Some(Capability::InputAttachment), None),
        };
        if let Some(capability) = if is_storage { when_storage } else { when_sampled } {
            self.require(capability);
        }
        if is_storage && texture.is_multisampled {
            self.require(Capability::StorageImageMultisample);
            if texture.is_array {
                self.require(Capability::ImageMSArray);
            }
        }
        let scalar = self.sampled_scalar(texture.texel);
        if scalar.bits() == 64 {
            self.require(Capability::Int64ImageEXT);
        }
        let format = texture.format.into();
        self.require_for(Kind::ImageFormat, format);
        let operands = [
            self.scalar_type(scalar),
            dim as u32,
            if texture.is_shadow { 1 } else { UNKNOWN_DEPTH },
            texture.is_array.into(),
            texture.is_multisampled.into(),
            if is_storage || texture.shape == TextureShape::Subpass { 2 } else { 1 },
            format,
        ];
        self.declare_type(Op::TypeImage, &operands)
    }

    pub fn sampled_image_type(&mut self, texture: Texture) -> Id {
        let image = self.image_type(texture);
        self.declare_type(Op::TypeSampledImage, &[image])
    }

    /// Requires what it takes to choose among descriptors of this type with an index that is not uniform.
    pub fn require_non_uniform_indexing(&mut self, descriptor: Type, space: Space) {
        use Capability::*;
        self.require(ShaderNonUniform);
        self.require(match self.module.types[descriptor] {
            TypeKind::Texture(texture) => match (texture.shape, is_storage(texture)) {
                (TextureShape::Subpass, _) => InputAttachmentArrayNonUniformIndexing,
                (TextureShape::Buffer, true) => StorageTexelBufferArrayNonUniformIndexing,
                (TextureShape::Buffer, false) => UniformTexelBufferArrayNonUniformIndexing,
                (_, true) => StorageImageArrayNonUniformIndexing,
                (_, false) => SampledImageArrayNonUniformIndexing,
            },
            TypeKind::Sampler { .. } => SampledImageArrayNonUniformIndexing,
            _ if space == Space::Uniform => UniformBufferArrayNonUniformIndexing,
            _ if space == Space::Storage => StorageBufferArrayNonUniformIndexing,
            _ => ShaderNonUniform,
        });
    }
}
