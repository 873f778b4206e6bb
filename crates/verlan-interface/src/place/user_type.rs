//! The HLSL names of resource types, which `-fspv-reflect` puts in the module.

use verlan_ir::types::{Access, BufferKind, TextureShape};
use verlan_ir::{Module, Type, TypeKind};

use crate::reflect::type_name;

pub fn of(module: &Module, ty: Type, is_transparent: bool) -> Option<String> {
    let prefix = |access| match access {
        Access::Read => "",
        Access::RasterizerOrdered => "rasterizerordered",
        _ => "rw",
    };
    Some(match module.types[ty] {
        TypeKind::Texture(texture) => {
            let shape = match texture.shape {
                TextureShape::D1 => "texture1d",
                TextureShape::D2 => "texture2d",
                TextureShape::D3 => "texture3d",
                TextureShape::Cube => "texturecube",
                TextureShape::Buffer => "buffer",
                TextureShape::Subpass => "subpassinput",
            };
            let samples = if texture.is_multisampled { "ms" } else { "" };
            let array = if texture.is_array { "array" } else { "" };
            let count = if texture.sample_count > 0 { format!(",{}", texture.sample_count) } else { String::new() };
            format!("{}{shape}{samples}{array}:<{}{count}>", prefix(texture.access), type_name(module, texture.texel))
        }
        TypeKind::Buffer(buffer) => {
            let element = type_name(module, buffer.element);
            match buffer.kind {
                BufferKind::Constant if is_transparent => "cbuffer".to_owned(),
                BufferKind::Texture if is_transparent => "tbuffer".to_owned(),
                BufferKind::Constant | BufferKind::ParameterBlock => format!("constantbuffer:<{element}>"),
                BufferKind::Texture => format!("texturebuffer:<{element}>"),
                BufferKind::Structured => format!("{}structuredbuffer:<{element}>", prefix(buffer.access)),
                BufferKind::Append => format!("appendstructuredbuffer:<{element}>"),
                BufferKind::Consume => format!("consumestructuredbuffer:<{element}>"),
                BufferKind::ByteAddress => format!("{}byteaddressbuffer", prefix(buffer.access)),
            }
        }
        TypeKind::AccelerationStructure => "raytracingaccelerationstructure".to_owned(),
        _ => return None,
    })
}
