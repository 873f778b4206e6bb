//! The types of device pointers, which alone can be recursive.

use spirv::{Decoration, Op, StorageClass};
use verlan_ir::types::Pointer;
use verlan_ir::{Space, Type, TypeKind};

use crate::emitter::Emitter;
use crate::grammar::Kind;
use crate::types::layout_of;
use crate::writer::Id;

impl Emitter<'_> {
    /// Whether a device pointer points to a struct around its pointee. Only a member can have a matrix layout, and only
    /// a pointer to a struct can be used before it is defined.
    pub fn is_wrapped(&self, pointer: Pointer) -> bool {
        pointer.space == Space::Device
            && matches!(
                self.module.types[pointer.pointee],
                TypeKind::Matrix { .. } | TypeKind::Array(..) | TypeKind::Void
            )
    }

    pub fn declare_device_pointer(&mut self, ty: Type, pointer: Pointer) -> Id {
        const CLASS: u32 = StorageClass::PhysicalStorageBuffer as u32;
        if matches!(
            self.module.types[self.module.types.innermost(pointer.pointee)],
            TypeKind::Texture(_) | TypeKind::Sampler { .. } | TypeKind::AccelerationStructure | TypeKind::RayQuery
        ) {
            self.error(crate::codes::NOT_REPRESENTABLE, "a pointer cannot point to a resource");
        }
        self.require_for(Kind::StorageClass, CLASS);
        let is_struct = self.is_wrapped(pointer) || self.module.types.as_struct(pointer.pointee).is_some();
        let id = self.out.id();
        if is_struct && self.types.open_structs > 0 {
            self.out.declarations.push(Op::TypeForwardPointer, &[id, CLASS]);
            self.types.forward.push((id, pointer));
            return id;
        }
        // The pointee may itself hold this pointer type, and then has declared it.
        self.type_in(pointer.pointee, layout_of(pointer));
        if self.types.logical[ty] != 0 {
            return self.types.logical[ty];
        }
        self.define_device_pointer(id, pointer);
        id
    }

    pub fn define_forward_pointers(&mut self) {
        while self.types.open_structs == 0
            && let Some((id, pointer)) = self.types.forward.pop()
        {
            // Counting as an open struct keeps a long chain of pointers from becoming a deep recursion.
            self.types.open_structs += 1;
            self.define_device_pointer(id, pointer);
            self.types.open_structs -= 1;
        }
    }

    fn define_device_pointer(&mut self, id: Id, pointer: Pointer) {
        let layout = layout_of(pointer).expect("device memory has a layout");
        let stride = self.layouts.array_stride(self.module, pointer.pointee, layout);
        let mut pointee = self.type_in(pointer.pointee, Some(layout));
        if self.is_wrapped(pointer) {
            let inner = std::mem::replace(&mut pointee, self.out.id());
            if self.contents(pointer.pointee).data {
                self.out.declarations.push(Op::TypeStruct, &[pointee, inner]);
                self.place_member(pointee, 0, 0, pointer.pointee, layout);
            } else {
                self.out.declarations.push(Op::TypeStruct, &[pointee]);
            }
        }
        if self.contents(pointer.pointee).unbounded {
            self.decorate(pointee, Decoration::Block, &[]);
        }
        self.require_narrow_storage(pointer);
        self.out.declarations.push(Op::TypePointer, &[id, StorageClass::PhysicalStorageBuffer as u32, pointee]);
        self.decorate(id, Decoration::ArrayStride, &[stride.max(1)]);
    }
}
