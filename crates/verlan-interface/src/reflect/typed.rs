//! Reflection for programs. These types are part of verlan's public interface.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use verlan_base::{Options, Scalar, Stage};
use verlan_ir::layout::Layouts;
use verlan_ir::module::Decoration;
use verlan_ir::types::{LayoutRules, Length, MemoryLayout, StructId};
use verlan_ir::{Module, Type, TypeKind};

use super::table::{bound_descriptors, contents, descriptor_kind};
use crate::Parameters;
use crate::binding::tree::Binding;
use crate::stage::workgroup_size;
use crate::target::binding_options;

/// What a host must know of a module.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Interface {
    /// Used or not, by set and binding.
    pub resources: Vec<Resource>,
    /// In the module's order.
    pub entry_points: Vec<EntryPoint>,
    /// The name and id of each specialisation constant.
    pub constants: Vec<(String, u32)>,
}

/// An entry point.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name in the module.
    pub name: String,
    /// Its stage.
    pub stage: Stage,
    /// For a compute, mesh or amplification shader; with the defaults of any specialisation constants.
    pub workgroup_size: Option<[u32; 3]>,
}

/// A descriptor, an array of them, or a block of push constants.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Resource {
    /// The path from its parameter, such as `material.albedo`.
    pub name: String,
    /// What to bind.
    pub kind: ResourceKind,
    /// The set and the binding. Push constants and shader records have none.
    pub slot: Option<(u32, u32)>,
    /// How many descriptors; `None` for an array whose length the source does not fix.
    pub count: Option<u32>,
    /// What a constant buffer holds, or one element of a structured buffer with the padding after it.
    pub content: Option<Data>,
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
    /// A number. A `bool` is given as the integer that stores it, and a pointer as a 64-bit address.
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
    let layouts = Layouts::new(binding_options(options).convention);
    let mut memory = Memory { module, layouts, structs: FxHashMap::default() };
    let nodes = &parameters.bindings.nodes;
    let resources = bound_descriptors(nodes).into_iter().map(|(node, descriptor)| Resource {
        name: node.declared.name.to_string(),
        kind: descriptor_kind(module, node.declared.ty, descriptor.space),
        slot: if let Some(Binding::At(slot)) = descriptor.binding { Some((slot.set, slot.binding)) } else { None },
        count: node.declared.lengths.iter().try_fold(1u32, |count, length| match length {
            Length::Fixed(length) => count.checked_mul(*length),
            _ => None,
        }),
        content: contents(module, nodes, node, descriptor).map(|(ty, layout)| {
            let data = memory.data(ty, layout);
            let size =
                if descriptor.content.is_some() { data.size } else { memory.layouts.array_stride(module, ty, layout) };
            Data { size, ..data }
        }),
    });
    let entry_points = module.entry_points.iter().map(|entry| EntryPoint {
        name: entry.name.to_string(),
        stage: entry.stage,
        workgroup_size: workgroup_size(module, entry)
            .and_then(|size| Some(<[u64; 3]>::try_from(size).ok()?.map(|n| n as u32))),
    });
    let constants = module.globals.iter().flat_map(|(_, global)| {
        global.decorations.iter().filter_map(|decoration| match *decoration {
            Decoration::SpecializationId(id) => Some((global.name.to_string(), id)),
            _ => None,
        })
    });
    Interface { resources: resources.collect(), entry_points: entry_points.collect(), constants: constants.collect() }
}

struct Memory<'m> {
    module: &'m Module,
    layouts: Layouts,
    structs: FxHashMap<(StructId, LayoutRules), Arc<[Field]>>,
}

impl Memory<'_> {
    fn data(&mut self, ty: Type, layout: MemoryLayout) -> Data {
        let extent = self.layouts.extent(self.module, ty, layout);
        let number = |scalar| {
            let stored = layout.rules.stored(scalar);
            Data { size: stored.bits() / 8, shape: DataShape::Scalar(stored) }
        };
        let array = |element, length, stride| DataShape::Array { element: Box::new(element), length, stride };
        let shape = match self.module.types[ty] {
            TypeKind::Scalar(scalar) => number(scalar).shape,
            TypeKind::Pointer(_) => DataShape::Scalar(Scalar::U64),
            TypeKind::Vector(scalar, count) => array(number(scalar), count.into(), extent.stride),
            TypeKind::Matrix { scalar, rows, columns } => {
                let is_row_major = layout.order == verlan_base::options::MatrixOrder::RowMajor;
                let [count, length] = if is_row_major { [rows, columns] } else { [columns, rows] }.map(u32::from);
                let width = number(scalar).size;
                array(Data { size: width * length, shape: array(number(scalar), length, width) }, count, extent.stride)
            }
            TypeKind::Array(element, _) => {
                array(self.data(element, layout), extent.size.div_ceil(extent.stride.max(1)), extent.stride)
            }
            TypeKind::Struct(id) => DataShape::Struct {
                name: self.module.types.structs[id].name.to_string(),
                fields: self.fields(id, layout),
            },
            _ => DataShape::Opaque,
        };
        Data { size: extent.size, shape }
    }

    fn fields(&mut self, id: StructId, layout: MemoryLayout) -> Arc<[Field]> {
        if let Some(known) = self.structs.get(&(id, layout.rules)) {
            return known.clone();
        }
        let (module, mut fields) = (self.module, Vec::new());
        for (field, &offset) in
            module.types.structs[id].fields.iter().zip(&self.layouts.of_struct(module, id, layout.rules).offsets)
        {
            let data = self.data(field.ty, MemoryLayout { order: field.order, ..layout });
            fields.extend((data.size > 0).then(|| Field { name: field.name.to_string(), offset, data }));
        }
        fields.sort_by_key(|field| field.offset);
        self.structs.entry((id, layout.rules)).or_insert(fields.into()).clone()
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
