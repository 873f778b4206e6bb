//! `SPV_EXT_descriptor_heap`: handles index the device's two heaps directly, with no descriptor set.

use spirv::{BuiltIn, Capability, Decoration, Op as Spv, StorageClass};
use verlan_base::{Code, Scalar};
use verlan_ir::types::{Pointer, Texture};
use verlan_ir::{Op, Space, Type, TypeKind, Value};

use crate::emitter::Emitter;
use crate::globals::Variable;
use crate::writer::Id;

/// Slang's name for the capability.
const CAPABILITY: &str = "spvDescriptorHeapEXT";
const CLASS: u32 = StorageClass::UniformConstant as u32;
/// An acceleration structure is in the heap as its address.
const ADDRESS_BYTES: u32 = 8;

impl Emitter<'_> {
    /// Whether this is the address of one of the arrays that stand for a heap, and the real heaps are to be used.
    pub fn is_heap(&self, array: Value) -> bool {
        let is_heap = |name: &str| name.ends_with("ResourceDescriptorHeap") || name == "SamplerDescriptorHeap";
        self.module.as_global(array).is_some_and(|global| is_heap(&self.module.globals[global].name))
            && self.options.capabilities.iter().any(|name| name == CAPABILITY)
    }

    /// The address of a texture, sampler or acceleration structure in its heap, or of a buffer's content.
    pub fn heap_entry(&mut self, array: Value, index: Id) -> Id {
        let pointer = self.pointer(array);
        let (content, class) = (self.module.types.innermost(pointer.pointee), self.storage_class(pointer.space));
        if self.module.as_global(array).is_some_and(|it| self.module.globals[it].name.starts_with("counter.")) {
            self.error(Code::UNSUPPORTED, format!("with `{CAPABILITY}`, a buffer behind a handle has no counter"));
        }
        match self.module.types[content] {
            TypeKind::Sampler { .. } => self.sampler_entry(index),
            TypeKind::AccelerationStructure => {
                let address = self.scalar_type(Scalar::U64);
                self.entry_in(
                    BuiltIn::ResourceHeapEXT,
                    address,
                    self.options.spirv.resource_heap_stride.max(ADDRESS_BYTES),
                    index,
                )
            }
            _ if pointer.space == Space::Handle => {
                let descriptor = self.ty(content);
                self.resource_entry(descriptor, index)
            }
            _ => {
                let (descriptor, block) =
                    (self.declare_type(Spv::TypeBufferEXT, &[class]), self.type_in(content, pointer.layout));
                self.decorate(block, Decoration::Block, &[]);
                self.require_narrow_storage(Pointer { pointee: content, ..pointer });
                let (ty, entry) = (self.pointer_to(class, block), self.resource_entry(descriptor, index));
                self.compute(Spv::BufferPointerEXT, ty, &[entry])
            }
        }
    }

    /// If a value is a combined sampler from the heaps, its type and its index.
    pub fn as_combined_in_heap(&self, value: Value) -> Option<(Texture, Value)> {
        let TypeKind::Texture(texture) = self.module.types[self.type_of(value)] else { return None };
        match self.function().definition(self.resource_address(value).filter(|_| texture.is_combined)?)? {
            (Op::Element, &[array, index]) if self.is_heap(array) => Some((texture, index)),
            _ => None,
        }
    }

    /// Each use must combine the two anew. The index has 64 bits: that of the texture, and above it that of the sampler.
    pub fn combine_from_heaps(&mut self, texture: Texture, index: Value) -> Id {
        let (uint, pair, id) = (self.ty(Type::U32), self.vector_type(Scalar::U32, 2), self.value(index));
        let wide =
            self.convert(id, self.shape(self.type_of(index)).map_or(Scalar::U64, |shape| shape.0), Scalar::U64, 1);
        let halves = self.compute(Spv::Bitcast, pair, &[wide]);
        let [low, high] = [0, 1].map(|half| self.compute(Spv::CompositeExtract, uint, &[halves, half]));
        let (image, sampler) = (self.image_type(texture), self.declare_type(Spv::TypeSampler, &[]));
        let entries = [(image, self.resource_entry(image, low)), (sampler, self.sampler_entry(high))];
        let (both, ty) =
            (entries.map(|(ty, entry)| self.compute(Spv::Load, ty, &[entry])), self.sampled_image_type(texture));
        self.compute(Spv::SampledImage, ty, &both)
    }

    fn resource_entry(&mut self, descriptor: Id, index: Id) -> Id {
        self.entry_in(BuiltIn::ResourceHeapEXT, descriptor, self.options.spirv.resource_heap_stride, index)
    }

    fn sampler_entry(&mut self, index: Id) -> Id {
        let sampler = self.declare_type(Spv::TypeSampler, &[]);
        self.entry_in(BuiltIn::SamplerHeapEXT, sampler, self.options.spirv.sampler_heap_stride, index)
    }

    fn entry_in(&mut self, heap: BuiltIn, element: Id, stride: u32, index: Id) -> Id {
        self.require(Capability::DescriptorHeapEXT);
        self.require(Capability::UntypedPointersKHR);
        self.require_version((1, 4), CAPABILITY);
        let untyped = self.declare_type(Spv::TypeUntypedPointerKHR, &[CLASS]);
        let operands = [self.heap_array(element, stride), self.heap_variable(heap, untyped), index];
        self.compute(Spv::UntypedAccessChainKHR, untyped, &operands)
    }

    /// With no stride given, the driver supplies the size of a descriptor.
    fn heap_array(&mut self, element: Id, stride: u32) -> Id {
        if stride != 0 {
            return self.declare_strided(Spv::TypeRuntimeArray as u32, &[element], stride);
        }
        let size = self.descriptor_size(element);
        let (array, is_new) = self.out.unique(Spv::TypeRuntimeArray as u32, u32::MAX, &[element]);
        if is_new {
            self.out.declarations.push(Spv::TypeRuntimeArray, &[array, element]);
            self.write_decoration(Spv::DecorateId as u32, &[array, Decoration::ArrayStrideIdEXT as u32, size]);
        }
        array
    }

    fn descriptor_size(&mut self, descriptor: Id) -> Id {
        let (uint, flag) = (self.ty(Type::U32), self.ty(Type::BOOL));
        if !self.options.spirv.unified_heap_stride || descriptor == self.declare_type(Spv::TypeSampler, &[]) {
            return self.declare_constant(Spv::ConstantSizeOfEXT, uint, &[descriptor]);
        }
        let image = [self.ty(Type::F32), spirv::Dim::Dim2D as u32, 2, 0, 0, 1, 0];
        let kinds = [
            self.declare_type(Spv::TypeImage, &image),
            self.declare_type(Spv::TypeBufferEXT, &[StorageClass::StorageBuffer as u32]),
        ];
        let [image, buffer] = kinds.map(|kind| self.declare_constant(Spv::ConstantSizeOfEXT, uint, &[kind]));
        let is_larger = self.declare_constant(Spv::SpecConstantOp, flag, &[Spv::UGreaterThan as u32, image, buffer]);
        self.declare_constant(Spv::SpecConstantOp, uint, &[Spv::Select as u32, is_larger, image, buffer])
    }

    fn heap_variable(&mut self, heap: BuiltIn, ty: Id) -> Id {
        let (id, is_new) = self.out.unique(Spv::UntypedVariableKHR as u32, heap as u32, &[]);
        if is_new {
            self.out.declarations.push(Spv::UntypedVariableKHR, &[ty, id, CLASS]);
            self.out.name(id, if heap == BuiltIn::SamplerHeapEXT { "samplerHeap" } else { "resourceHeap" });
            self.decorate(id, Decoration::BuiltIn, &[heap as u32]);
        }
        self.body.usage.variables.push(Variable { id, class: CLASS });
        id
    }

    pub fn load_acceleration_structure(&mut self, entry: Id, ty: Id) -> Id {
        let address_type = self.scalar_type(Scalar::U64);
        let address = self.compute(Spv::Load, address_type, &[entry]);
        self.compute(Spv::ConvertUToAccelerationStructureKHR, ty, &[address])
    }
}
