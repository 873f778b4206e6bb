//! Reflection for programs. These types are part of verlan's public interface.

mod memory;
mod resources;

use std::sync::Arc;

use verlan_base::{Options, Stage};
use verlan_ir::Module;
use verlan_ir::module::Decoration;

use self::memory::numbers;
use crate::Parameters;
use crate::binding::pointee_of;
use crate::stage::signature::{Side, location_count};
use crate::stage::{Connected, workgroup_size};

/// What a host must know of a module.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Interface {
    /// Used or not, by set and binding.
    pub resources: Vec<Resource>,
    /// In the module's order.
    pub entry_points: Vec<EntryPoint>,
    /// The specialisation constants.
    pub constants: Vec<Constant>,
}

/// A specialisation constant.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Constant {
    /// Its name in the source.
    pub name: String,
    /// The number that a pipeline knows it by.
    pub id: u32,
    /// Its type.
    pub scalar: Scalar,
}

/// An entry point.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name in the module. A text target changes a name that it reserves.
    pub name: String,
    /// Its name in the source.
    pub source_name: String,
    /// Its stage.
    pub stage: Stage,
    /// For a compute, mesh or amplification shader; with the defaults of any specialisation constants.
    pub workgroup_size: Option<[u32; 3]>,
    /// By location, without system values. A vertex shader's are its attributes.
    pub inputs: Vec<Varying>,
    /// By location, without system values. A fragment shader's are its colour attachments.
    pub outputs: Vec<Varying>,
}

/// A value that passes into or out of a stage. Each field of a struct is one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Varying {
    /// The path from its parameter, such as `vertex.normal`.
    pub name: String,
    /// The first that it takes.
    pub location: u32,
    /// How many it takes: several for a matrix, an array, or a long vector of 64-bit numbers.
    pub location_count: u32,
    /// The type of its numbers.
    pub scalar: Scalar,
    /// How many numbers are in it, or in each of its vectors.
    pub components: u32,
}

/// A descriptor, an array of them, or a block of push constants.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Resource {
    /// The path from its parameter, such as `material.albedo`. The counter of `list` is `list.counter`, and on a target
    /// that binds a combined texture in two parts, the sampler of `sky` is `sky.sampler`.
    pub name: String,
    /// What to bind.
    pub kind: ResourceKind,
    /// Where to bind it. Push constants and shader records have none.
    pub slot: Option<Slot>,
    /// How many descriptors; `None` for an array whose length the source does not fix.
    pub count: Option<u32>,
    /// What its type lets a shader do.
    pub access: Access,
    /// The stages whose code uses it; empty if none does.
    pub stages: Vec<Stage>,
    /// What a constant buffer holds, or one element of a structured buffer with the padding after it.
    pub content: Option<Data>,
    /// For an image or a texel buffer.
    pub image: Option<Image>,
    /// Whether it is a sampler that compares depths, or a texture whose depths are compared.
    pub is_comparison: bool,
}

/// The place of a descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot {
    /// The descriptor set, or bind group.
    pub set: u32,
    /// The number within it.
    pub binding: u32,
}

/// What a shader may do with a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Access {
    Read,
    Write,
    ReadWrite,
}

/// The type of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// A texel buffer has one dimension, and an input attachment two.
    pub shape: ImageShape,
    /// Whether it has layers.
    pub is_array: bool,
    /// Whether a texel has several samples.
    pub is_multisampled: bool,
    /// The type of the numbers that the shader sees.
    pub scalar: Scalar,
    /// How many of them are in a texel.
    pub channels: u32,
    /// As GLSL names it, such as `rgba8`, where the source or the convention fixes it.
    pub format: Option<&'static str>,
}

/// The dimensions of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ImageShape {
    D1,
    D2,
    D3,
    Cube,
}

/// A type of number, named as in Rust. A `bool` is given as the integer that stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

/// Vulkan's kinds of descriptor, and the blocks that need none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ResourceKind {
    PushConstants,
    ShaderRecord,
    UniformBuffer,
    StorageBuffer,
    Sampler,
    AccelerationStructure,
    InputAttachment,
    UniformTexelBuffer,
    StorageTexelBuffer,
    CombinedImageSampler,
    SampledImage,
    StorageImage,
    /// A type that the source spells in SPIR-V.
    Opaque,
}

/// A value as it lies in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Data {
    /// In bytes.
    pub size: u32,
    /// Its parts.
    pub shape: DataShape,
}

/// The parts of a value in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DataShape {
    /// A number. A pointer is given as a 64-bit address.
    Scalar(Scalar),
    /// An array, a vector, or the stored rows or columns of a matrix.
    Array {
        /// Each element.
        element: Box<Data>,
        /// How many.
        length: u32,
        /// Bytes from one element to the next.
        stride: u32,
    },
    /// A struct, without its resources.
    Struct {
        /// Its name in the source.
        name: String,
        /// In the order of their offsets.
        fields: Arc<[Field]>,
    },
    /// Bytes of a type that the source spells in SPIR-V.
    Opaque,
}

/// A field of a struct in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// Its name in the source.
    pub name: String,
    /// Bytes from the start of the struct.
    pub offset: u32,
    /// What is there.
    pub data: Data,
}

/// The parameters and entry points of a module that has been placed.
pub fn reflect(module: &Module, parameters: &Parameters, options: &Options) -> Interface {
    let entry_points = module.entry_points.iter().zip(&parameters.stages).map(|(entry, stage)| EntryPoint {
        name: entry.name.to_string(),
        source_name: stage.name.to_string(),
        stage: entry.stage,
        workgroup_size: workgroup_size(module, entry)
            .and_then(|size| Some(<[u64; 3]>::try_from(size).ok()?.map(|n| n as u32))),
        inputs: varyings(module, stage, Side::Input),
        outputs: varyings(module, stage, Side::Output),
    });
    let constants = module.globals.iter().flat_map(|(global, definition)| {
        definition.decorations.iter().filter_map(move |decoration| {
            let Decoration::SpecializationId(id) = *decoration else { return None };
            let (scalar, _) = numbers(module, pointee_of(module, global))?;
            Some(Constant { name: definition.name.to_string(), id, scalar })
        })
    });
    let resources = resources::describe(module, parameters, options);
    Interface { resources, entry_points: entry_points.collect(), constants: constants.collect() }
}

fn varyings(module: &Module, stage: &Connected, side: Side) -> Vec<Varying> {
    let leaves = stage.leaves.items().iter().filter(|leaf| leaf.side == side && leaf.builtin().is_none());
    let mut varyings: Vec<_> = leaves
        .filter_map(|leaf| {
            let ((scalar, components), location) = (numbers(module, leaf.stored)?, leaf.location?);
            let (name, location_count) = (leaf.source.name.to_string(), location_count(module, leaf.stored));
            Some(Varying { name, location, location_count, scalar, components })
        })
        .collect();
    varyings.sort_by_key(|varying| varying.location);
    varyings
}

impl Scalar {
    /// In bytes.
    pub fn size(self) -> u32 {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 | Self::F16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// Whether it is a floating-point number.
    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    /// Whether it is an integer that can be negative.
    pub fn is_signed_integer(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }
}

impl Image {
    /// Its [`format`](Self::format), or else the one that holds exactly the shader's numbers, with four channels for three.
    pub fn format_or_natural(self) -> String {
        let channels = ["r", "rg"].get(self.channels as usize - 1).unwrap_or(&"rgba");
        let kind = if self.scalar.is_float() {
            "f"
        } else if self.scalar.is_signed_integer() {
            "i"
        } else {
            "ui"
        };
        self.format.map_or_else(|| format!("{channels}{}{kind}", 8 * self.scalar.size()), str::to_owned)
    }
}

impl ResourceKind {
    /// In words, such as `uniform buffer`.
    pub fn name(self) -> &'static str {
        match self {
            Self::PushConstants => "push constants",
            Self::ShaderRecord => "shader record",
            Self::UniformBuffer => "uniform buffer",
            Self::StorageBuffer => "storage buffer",
            Self::Sampler => "sampler",
            Self::AccelerationStructure => "acceleration structure",
            Self::InputAttachment => "input attachment",
            Self::UniformTexelBuffer => "uniform texel buffer",
            Self::StorageTexelBuffer => "storage texel buffer",
            Self::CombinedImageSampler => "combined image sampler",
            Self::SampledImage => "sampled image",
            Self::StorageImage => "storage image",
            Self::Opaque => "opaque",
        }
    }
}
