//! The formats of texels.

use ash::vk::Format as Vk;
use serde::{Deserialize, Serialize};

/// One, two or four channels of one encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Format {
    pub channels: usize,
    pub encoding: Encoding,
    vulkan: i32,
}

/// How a number lies in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Encoding {
    pub kind: NumberKind,
    pub bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NumberKind {
    Float,
    Signed,
    Unsigned,
    /// From 0 to 1, in equal steps.
    Unorm,
    /// From -1 to 1, in equal steps.
    Snorm,
}

/// What follows the channels in a name, what that means, and the formats of one, two and four channels.
#[rustfmt::skip]
const FAMILIES: [(&str, NumberKind, usize, [Vk; 3]); 12] = [
    ("32f", NumberKind::Float, 4, [Vk::R32_SFLOAT, Vk::R32G32_SFLOAT, Vk::R32G32B32A32_SFLOAT]),
    ("16f", NumberKind::Float, 2, [Vk::R16_SFLOAT, Vk::R16G16_SFLOAT, Vk::R16G16B16A16_SFLOAT]),
    ("32i", NumberKind::Signed, 4, [Vk::R32_SINT, Vk::R32G32_SINT, Vk::R32G32B32A32_SINT]),
    ("16i", NumberKind::Signed, 2, [Vk::R16_SINT, Vk::R16G16_SINT, Vk::R16G16B16A16_SINT]),
    ("8i", NumberKind::Signed, 1, [Vk::R8_SINT, Vk::R8G8_SINT, Vk::R8G8B8A8_SINT]),
    ("32ui", NumberKind::Unsigned, 4, [Vk::R32_UINT, Vk::R32G32_UINT, Vk::R32G32B32A32_UINT]),
    ("16ui", NumberKind::Unsigned, 2, [Vk::R16_UINT, Vk::R16G16_UINT, Vk::R16G16B16A16_UINT]),
    ("8ui", NumberKind::Unsigned, 1, [Vk::R8_UINT, Vk::R8G8_UINT, Vk::R8G8B8A8_UINT]),
    ("16", NumberKind::Unorm, 2, [Vk::R16_UNORM, Vk::R16G16_UNORM, Vk::R16G16B16A16_UNORM]),
    ("8", NumberKind::Unorm, 1, [Vk::R8_UNORM, Vk::R8G8_UNORM, Vk::R8G8B8A8_UNORM]),
    ("16_snorm", NumberKind::Snorm, 2, [Vk::R16_SNORM, Vk::R16G16_SNORM, Vk::R16G16B16A16_SNORM]),
    ("8_snorm", NumberKind::Snorm, 1, [Vk::R8_SNORM, Vk::R8G8_SNORM, Vk::R8G8B8A8_SNORM]),
];

impl Encoding {
    pub const F32: Encoding = Encoding { kind: NumberKind::Float, bytes: 4 };
}

impl Format {
    /// What a draw writes.
    pub const PICTURE: Format =
        Format { channels: 4, encoding: Encoding::F32, vulkan: Vk::R32G32B32A32_SFLOAT.as_raw() };
    pub const DEPTH: Format = Format { channels: 1, encoding: Encoding::F32, vulkan: Vk::D32_SFLOAT.as_raw() };

    /// By its name in GLSL, such as `rgba8`, or `d32f`.
    pub fn named(name: &str) -> Option<Format> {
        if name == "d32f" {
            return Some(Format::DEPTH);
        }
        let (channels, rest) = name.split_at(name.find(|letter: char| letter.is_ascii_digit())?);
        let index = ["r", "rg", "rgba"].iter().position(|&known| known == channels)?;
        let &(_, kind, bytes, formats) = FAMILIES.iter().find(|family| family.0 == rest)?;
        Some(Format { channels: channels.len(), encoding: Encoding { kind, bytes }, vulkan: formats[index].as_raw() })
    }

    pub fn texel_bytes(self) -> usize {
        self.channels * self.encoding.bytes
    }

    pub(crate) fn vulkan(self) -> Vk {
        Vk::from_raw(self.vulkan)
    }
}
