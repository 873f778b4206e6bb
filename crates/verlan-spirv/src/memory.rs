//! Loads, stores and addresses. A chain of fields and elements becomes one access chain where it is used.

use spirv::{Decoration, MemoryAccess, Op as Spv, Scope};
use verlan_base::options::MatrixOrder;
use verlan_base::{Code, Scalar};
use verlan_ir::module::Decoration as IrDecoration;
use verlan_ir::types::{LayoutRules, Length, MemoryLayout, Pointer};
use verlan_ir::{GlobalId, Op, Space, Type, TypeKind, Value};

use crate::codes;
use crate::emitter::Emitter;
use crate::forms::Direction;
use crate::globals::builtin_of;
use crate::types::layout_of;
use crate::writer::{Id, Words};

/// An address that has not been computed yet.
#[derive(Clone)]
pub struct Place {
    base: Id,
    pub indices: Words,
    /// A row of a matrix that is stored by columns: it is this element of each of the vectors that `indices` reaches.
    row: Option<Id>,
    /// The descriptor is chosen by an index that is not uniform.
    is_divergent: bool,
    is_in_heap: bool,
}

impl Place {
    pub fn at(base: Id) -> Place {
        Place { base, indices: Words::new(), row: None, is_divergent: false, is_in_heap: false }
    }
}

impl Emitter<'_> {
    pub fn pointer(&self, value: Value) -> Pointer {
        self.module.types.as_pointer(self.type_of(value)).expect("a pointer")
    }

    pub fn as_specialization(&self, pointer: Value) -> Option<GlobalId> {
        self.module.as_global(pointer).filter(|_| self.pointer(pointer).space == Space::Specialization)
    }

    /// SPIR-V takes every index as signed, so a narrow unsigned one is widened.
    pub fn index(&mut self, value: Value) -> Id {
        let id = self.value(value);
        match self.shape(self.type_of(value)) {
            Some((scalar @ (Scalar::U8 | Scalar::U16 | Scalar::Bool), 1)) => self.convert(id, scalar, Scalar::U32, 1),
            _ => id,
        }
    }

    /// `None` for memory that holds no data, and so does not exist.
    fn place(&mut self, pointer: Value) -> Option<Place> {
        match self.function().definition(pointer) {
            Some((Op::NonUniform, &[inner])) => self.place(inner),
            Some((Op::Field(index), &[parent])) => {
                let position = self.part_position(self.pointer(parent).pointee, index)?;
                let mut place = self.place(parent)?;
                place.indices.push(self.uint(position));
                Some(place)
            }
            Some((Op::Element, &[parent, index])) => self.element_place(parent, index),
            _ => {
                let mut place = Place::at(self.value(pointer));
                let pointer = self.pointer(pointer);
                if self.is_wrapped(pointer) {
                    self.contents(pointer.pointee).data.then_some(())?;
                    place.indices.push(self.uint(0));
                }
                Some(place)
            }
        }
    }

    fn element_place(&mut self, parent: Value, index: Value) -> Option<Place> {
        let pointer = self.pointer(parent);
        let whole = self.module.types[pointer.pointee];
        if let TypeKind::Array(_, Length::Fixed(0)) = whole {
            return None;
        }
        if pointer.space == Space::Image {
            self.error(
                codes::NOT_REPRESENTABLE,
                "an atomic operation applies to a whole texel, not to one of its channels",
            );
        }
        if self.is_heap(parent) {
            let index = self.index(index);
            return Some(Place { is_in_heap: true, ..Place::at(self.heap_entry(parent, index)) });
        }
        let (mut place, id) = (self.place(parent)?, self.index(index));
        if self.is_transposed(pointer.pointee, layout_of(pointer)) {
            place.row = Some(id);
            return Some(place);
        }
        let is_bound = matches!(pointer.space, Space::Handle | Space::Uniform | Space::Storage);
        if is_bound && place.indices.is_empty() && matches!(whole, TypeKind::Array(..)) && self.is_non_uniform(index) {
            self.require_non_uniform_indexing(self.module.types.innermost(pointer.pointee), pointer.space);
            place.is_divergent = true;
        }
        place.indices.push(id);
        place.indices.extend(place.row.take());
        Some(place)
    }

    pub fn address(&mut self, place: &Place, pointer_type: Id) -> Id {
        if place.indices.is_empty() {
            return place.base;
        }
        let words: Words = [place.base].into_iter().chain(place.indices.iter().copied()).collect();
        let id = self.compute(Spv::AccessChain, pointer_type, &words);
        if place.is_divergent {
            self.mark_divergent(id);
        }
        id
    }

    pub fn mark_divergent(&mut self, id: Id) {
        if self.divergent.insert(id) {
            self.decorate(id, Decoration::NonUniform, &[]);
        }
    }

    /// The address of a whole place, which the rest of the block can use again.
    fn address_of(&mut self, pointer: Value, place: &Place) -> Id {
        if let Some(&known) = pointer.as_inst().and_then(|inst| self.body.in_block.get(&inst)) {
            return known;
        }
        if place.indices.is_empty() {
            return place.base;
        }
        let target = self.pointer(pointer);
        let ty = if self.is_wrapped(target) {
            let pointee = self.type_in(target.pointee, layout_of(target));
            self.pointer_to(self.storage_class(target.space), pointee)
        } else {
            self.ty(self.type_of(pointer))
        };
        let id = self.address(place, ty);
        self.body.in_block.extend(pointer.as_inst().map(|inst| (inst, id)));
        id
    }

    /// The address of a field or element as an operand.
    pub fn pointer_value(&mut self, pointer: Value) -> Id {
        let ty = self.type_of(pointer);
        let place = self.place(pointer);
        if place.is_none() && self.pointer(pointer).space == Space::Device {
            // What takes no room can be anywhere.
            let (ty, root) = (self.ty(ty), self.value(self.function().root_of(pointer)));
            return self.compute(Spv::Bitcast, ty, &[root]);
        }
        let Some(place) = place.filter(|place| place.row.is_none()) else {
            self.error(
                Code::UNSUPPORTED,
                "this has no address: it takes no room, or is a row of a column-major matrix",
            );
            return self.undefined(ty);
        };
        let id = self.address_of(pointer, &place);
        if !self.is_wrapped(self.pointer(pointer)) {
            return id;
        }
        let ty = self.ty(ty);
        self.compute(Spv::Bitcast, ty, &[id])
    }

    /// The addresses of the elements of a row that is spread over columns, and the type in memory of each.
    fn row_addresses(&mut self, place: &Place, row: Id, pointer: Pointer) -> (Words, Scalar) {
        let (scalar, count) = self.shape(pointer.pointee).expect("a row is a vector");
        let stored = layout_of(pointer).map_or(scalar, |layout| layout.rules.stored(scalar));
        let element = self.scalar_type(stored);
        let ty = self.pointer_to(self.storage_class(pointer.space), element);
        let address = |column: u8| {
            let mut place = place.clone();
            place.indices.extend([self.uint(column.into()), row]);
            self.address(&place, ty)
        };
        ((0..count).map(address).collect(), stored)
    }

    /// `written` is the memory operands that inline SPIR-V gives, as for a store.
    pub fn load(&mut self, from: Value, written: &[u32]) -> Id {
        let pointer = self.pointer(from);
        if let Some(global) = self.as_specialization(from) {
            let derivation = self.module.globals[global].derivation;
            return self.specialization(global).unwrap_or_else(|| self.call(derivation.expect("it is derived"), &[]));
        }
        let (ty, layout) = (pointer.pointee, layout_of(pointer));
        let Some(place) = self.place(from).filter(|_| self.is_copyable(ty)) else { return self.undefined(ty) };
        let access = self.memory_access(from, &place, Direction::FromMemory, written);
        if self.is_copied_by_loop(ty, layout) {
            let (variable, logical) = (self.local_variable(ty), self.ty(ty));
            self.copy_by_loop(&place, pointer, variable, &access, Direction::FromMemory);
            return self.compute(Spv::Load, logical, &[variable]);
        }
        let load = |emitter: &mut Self, ty: Id, address: Id| {
            let words: Words = [address].into_iter().chain(access.iter().copied()).collect();
            emitter.compute(Spv::Load, ty, &words)
        };
        let in_memory = self.type_in(ty, layout);
        if place.is_in_heap && self.module.types[ty] == TypeKind::AccelerationStructure {
            return self.load_acceleration_structure(place.base, in_memory);
        }
        let loaded = if let Some(row) = place.row {
            let (addresses, stored) = self.row_addresses(&place, row, pointer);
            let element = self.scalar_type(stored);
            let parts: Words = addresses.iter().map(|&address| load(self, element, address)).collect();
            self.compute(Spv::CompositeConstruct, in_memory, &parts)
        } else {
            let address = self.address_of(from, &place);
            load(self, in_memory, address)
        };
        if place.is_divergent {
            self.mark_divergent(loaded);
        }
        let value = self.change_form(loaded, ty, layout, Direction::FromMemory);
        if value != loaded && self.contents(ty).data {
            self.body.unconverted.insert(value, (loaded, in_memory));
        }
        value
    }

    pub fn store(&mut self, to: Value, value: Value, written: &[u32]) {
        let pointer = self.pointer(to);
        if let Space::Input
        | Space::Uniform
        | Space::PushConstant
        | Space::Handle
        | Space::ShaderRecord
        | Space::Specialization = pointer.space
        {
            return self.error(codes::NOT_REPRESENTABLE, "this writes to a shader parameter that is read-only");
        }
        let Some(place) = self.place(to).filter(|_| self.is_copyable(pointer.pointee)) else { return };
        let (access, value) = (self.memory_access(to, &place, Direction::ToMemory, written), self.value(value));
        if self.is_copied_by_loop(pointer.pointee, layout_of(pointer)) {
            let variable = self.local_variable(pointer.pointee);
            self.body.code.push(Spv::Store, &[variable, value]);
            return self.copy_by_loop(&place, pointer, variable, &access, Direction::ToMemory);
        }
        let (ty, layout) = (pointer.pointee, layout_of(pointer));
        // The two orders of a square matrix of integers can have one type.
        let value = match self.body.unconverted.get(&value).copied() {
            Some((loaded, form)) if form == self.type_in(ty, layout) && !self.contents(ty).array_matrices => loaded,
            _ => self.change_form(value, ty, layout, Direction::ToMemory),
        };
        let Some(row) = place.row else {
            let address = self.address_of(to, &place);
            return self.body.code.push_parts(Spv::Store as u32, &[address, value], &access);
        };
        let (addresses, stored) = self.row_addresses(&place, row, pointer);
        let element = self.scalar_type(stored);
        for (address, column) in addresses.into_iter().zip(0..) {
            let part = self.compute(Spv::CompositeExtract, element, &[value, column]);
            self.body.code.push_parts(Spv::Store as u32, &[address, part], &access);
        }
    }

    fn is_copyable(&mut self, ty: Type) -> bool {
        let is_unbounded = self.contents(ty).unbounded;
        if is_unbounded {
            self.error(codes::NOT_REPRESENTABLE, "an array with no size cannot be copied");
        }
        !is_unbounded
    }

    /// The memory operands of a load or store.
    fn memory_access(&mut self, value: Value, place: &Place, direction: Direction, written: &[u32]) -> Words {
        let pointer = self.pointer(value);
        let (&bits, operands) = written.split_first().unwrap_or((&0, &[]));
        let (mut mask, mut words) = (MemoryAccess::from_bits_retain(bits), Words::from_slice(operands));
        self.require_for(crate::grammar::Kind::MemoryAccess, bits);
        if pointer.space == Space::Device {
            let rules = layout_of(pointer).map(|layout| layout.rules).filter(|&rules| rules == LayoutRules::C);
            let natural = MemoryLayout { rules: rules.unwrap_or(LayoutRules::Scalar), order: MatrixOrder::RowMajor };
            let promised = if mask.contains(MemoryAccess::ALIGNED) && !words.is_empty() { words.remove(0) } else { 1 };
            // A promise about the start of a value does not hold for its parts.
            let is_whole = place.row.is_none() && !self.is_copied_by_loop(pointer.pointee, layout_of(pointer));
            let least = self.layouts.extent(self.module, pointer.pointee, natural).alignment;
            mask |= MemoryAccess::ALIGNED;
            words.insert(0, if is_whole && promised.is_power_of_two() { promised.max(least) } else { least });
        }
        if self.uses_vulkan_memory_model() {
            let global =
                self.module.as_global(self.function().root_of(value)).map(|global| &self.module.globals[global]);
            let has = |decoration| global.is_some_and(|global| global.decorations.contains(&decoration));
            if has(IrDecoration::Volatile) || global.and_then(builtin_of).is_some_and(|it| self.is_volatile_builtin(it))
            {
                mask |= MemoryAccess::VOLATILE;
            }
            let scope = match pointer.space {
                Space::Workgroup => Some(Scope::Workgroup),
                Space::Storage if has(IrDecoration::Coherent) => Some(Scope::QueueFamily),
                _ => None,
            };
            if let Some(scope) = scope.filter(|_| !mask.contains(MemoryAccess::NON_PRIVATE_POINTER)) {
                mask |= MemoryAccess::NON_PRIVATE_POINTER;
                mask |= match direction {
                    Direction::FromMemory => MemoryAccess::MAKE_POINTER_VISIBLE,
                    Direction::ToMemory => MemoryAccess::MAKE_POINTER_AVAILABLE,
                };
                words.push(self.uint(scope as u32));
            }
        }
        if !mask.is_empty() {
            words.insert(0, mask.bits());
        }
        words
    }

    pub fn array_length(&mut self, ty: Type, array: Value) -> Id {
        let Some((Op::Field(index), &[parent])) = self.function().definition(array) else {
            self.error(
                codes::NOT_REPRESENTABLE,
                "only an array at the end of a storage buffer has a length at run time",
            );
            return self.undefined(ty);
        };
        let length = match self.part_position(self.pointer(parent).pointee, index) {
            Some(position) => {
                let (uint, block) = (self.scalar_type(Scalar::U32), self.value(parent));
                self.compute(Spv::ArrayLength, uint, &[block, position])
            }
            None => self.uint(0),
        };
        self.convert(length, Scalar::U32, self.shape(ty).map_or(Scalar::U32, |shape| shape.0), 1)
    }

    /// The address that a resource was loaded from.
    pub fn resource_address(&self, mut resource: Value) -> Option<Value> {
        loop {
            match self.function().definition(resource)? {
                (Op::NonUniform, &[inner]) => resource = inner,
                (Op::Load, &[address]) => return Some(address),
                _ => return None,
            }
        }
    }

    pub fn texel_pointer(&mut self, ty: Type, operands: &[Value]) -> Id {
        let (Some(address), TypeKind::Texture(texture)) =
            (self.resource_address(operands[0]), self.module.types[self.type_of(operands[0])])
        else {
            self.error(Code::INTERNAL, "a texel's address needs a bound image");
            return self.undefined(ty);
        };
        use spirv::ImageFormat::{R32f, R32i, R32ui, R64i, R64ui, Rg16f, Rgba16f};
        if !matches!(
            spirv::ImageFormat::from_u32(texture.format.into()),
            Some(R32f | R32i | R32ui | R64i | R64ui | Rg16f | Rgba16f)
        ) {
            let message = "an atomic operation needs an image whose format is one 32-bit or 64-bit channel";
            self.error(codes::NOT_REPRESENTABLE, message);
        }
        let sample = operands.get(2).filter(|_| texture.is_multisampled);
        let sample = sample.map(|&sample| self.value(sample)).unwrap_or_else(|| self.uint(0));
        let (ty, words) = (self.ty(ty), [self.value(address), self.value(operands[1]), sample]);
        if self.is_heap(self.function().root_of(address)) {
            let image = self.image_type(texture);
            return self.compute(Spv::UntypedImageTexelPointerEXT, ty, &[&[image], &words[..]].concat());
        }
        let id = self.compute(Spv::ImageTexelPointer, ty, &words);
        if self.divergent.contains(&words[0]) {
            self.mark_divergent(id);
        }
        id
    }
}
