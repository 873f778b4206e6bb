//! Copies between a type's logical form and the form that it has in a buffer.

use spirv::{LoopControl, Op as Spv, StorageClass};
use verlan_base::Scalar;
use verlan_ir::types::{LayoutRules, Length, MemoryLayout, Pointer};
use verlan_ir::{Type, TypeKind};

use crate::emitter::Emitter;
use crate::memory::Place;
use crate::types::layout_of;
use crate::writer::{Id, Words};

/// A value with more parts than this is copied by a loop, and not part by part.
const MAX_UNROLLED_PARTS: u32 = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    FromMemory,
    ToMemory,
}

/// A copy between a buffer and a variable.
struct Transfer<'a> {
    memory: &'a Place,
    class: u32,
    /// The operands of each access to `memory`.
    access: &'a [u32],
    variable: Id,
    direction: Direction,
}

impl Emitter<'_> {
    /// Whether one `OpCopyLogical` can convert between the forms.
    fn forms_match(&mut self, ty: Type, layout: MemoryLayout) -> bool {
        let contents = self.contents(ty);
        self.version >= (1, 4)
            && !contents.bools
            && !contents.array_matrices
            && layout.rules != LayoutRules::DxConstantBuffer
    }

    /// Turns a value between its logical form and the one that it has in memory.
    pub fn change_form(&mut self, value: Id, ty: Type, layout: Option<MemoryLayout>, direction: Direction) -> Id {
        let (logical, in_memory) = (self.ty(ty), self.type_in(ty, layout));
        let Some(layout) = layout.filter(|_| logical != in_memory) else { return value };
        let from_memory = direction == Direction::FromMemory;
        let target = if from_memory { logical } else { in_memory };
        if !self.contents(ty).data {
            return self.declare_constant(Spv::Undef, target, &[]);
        }
        if self.forms_match(ty, layout) {
            return self.compute(Spv::CopyLogical, target, &[value]);
        }
        let ends = |scalar| {
            if from_memory { (layout.rules.stored(scalar), scalar) } else { (scalar, layout.rules.stored(scalar)) }
        };
        let part = |emitter: &mut Self, position: u32, ty: Type, layout: MemoryLayout| {
            let source = emitter.type_in(ty, from_memory.then_some(layout));
            let part = emitter.compute(Spv::CompositeExtract, source, &[value, position]);
            emitter.change_form(part, ty, Some(layout), direction)
        };
        let parts: Words = match self.module.types[ty] {
            TypeKind::Array(element, Length::Fixed(count)) => {
                (0..count).map(|position| part(self, position, element, layout)).collect()
            }
            TypeKind::Vector(scalar, count) if layout.spreads_vectors() => {
                (0..count).map(|position| part(self, position.into(), Type::scalar(scalar), layout)).collect()
            }
            TypeKind::Struct(id) => {
                let members = self.members(id);
                let fields = self.module.types.structs[id].fields.iter().zip(members.iter());
                let field_layout = |order| MemoryLayout { order, ..layout };
                fields
                    .filter_map(|(field, &member)| Some(part(self, member?, field.ty, field_layout(field.order))))
                    .collect()
            }
            TypeKind::Matrix { scalar, rows, columns } => {
                let is_transposed = self.is_transposed(ty, Some(layout));
                let (count, length) = if is_transposed && !from_memory { (columns, rows) } else { (rows, columns) };
                let (from, to) = ends(scalar);
                let vector = |position: u8| {
                    let vector = self.matrix_vector(value, from, length, position.into(), is_transposed);
                    self.convert(vector, from, to, length)
                };
                (0..count).map(vector).collect()
            }
            _ => {
                let (scalar, count) = self.shape(ty).expect("other arrays are copied by a loop");
                let (from, to) = ends(scalar);
                return self.convert(value, from, to, count);
            }
        };
        self.compute(Spv::CompositeConstruct, target, &parts)
    }

    /// One vector of an array of them, or with `across`, one element of each.
    fn matrix_vector(&mut self, matrix: Id, scalar: Scalar, length: u8, position: u32, across: bool) -> Id {
        let (element, vector) = (self.scalar_type(scalar), self.vector_type(scalar, length));
        if !across {
            return self.compute(Spv::CompositeExtract, vector, &[matrix, position]);
        }
        let parts: Words = (0..length)
            .map(|index| self.compute(Spv::CompositeExtract, element, &[matrix, index.into(), position]))
            .collect();
        self.compute(Spv::CompositeConstruct, vector, &parts)
    }

    pub fn is_copied_by_loop(&mut self, ty: Type, layout: Option<MemoryLayout>) -> bool {
        self.contents(ty).parts > MAX_UNROLLED_PARTS && layout.is_some_and(|layout| !self.forms_match(ty, layout))
    }

    /// Copies between `memory` and a variable of the logical type.
    pub fn copy_by_loop(
        &mut self,
        memory: &Place,
        pointer: Pointer,
        variable: Id,
        access: &[u32],
        direction: Direction,
    ) {
        let transfer = Transfer { memory, class: self.storage_class(pointer.space), access, variable, direction };
        self.copy_part(&transfer, &[], pointer.pointee, layout_of(pointer).expect("the memory has a layout"));
    }

    fn copy_part(&mut self, transfer: &Transfer<'_>, path: &[Id], ty: Type, layout: MemoryLayout) {
        let is_large = self.is_copied_by_loop(ty, Some(layout));
        match self.module.types[ty] {
            TypeKind::Struct(id) if is_large => {
                for (field, member) in self.module.types.structs[id].fields.iter().zip(self.members(id).iter()) {
                    if let Some(member) = member.map(|member| self.uint(member)) {
                        self.copy_part(
                            transfer,
                            &[path, &[member]].concat(),
                            field.ty,
                            MemoryLayout { order: field.order, ..layout },
                        );
                    }
                }
            }
            TypeKind::Array(element, length) if is_large => {
                let length = self.array_length_id(length);
                self.count_up_to(length, |emitter, index| {
                    emitter.copy_part(transfer, &[path, &[index]].concat(), element, layout)
                });
            }
            _ => {
                let forms = [self.type_in(ty, Some(layout)), self.ty(ty)];
                let mut address = |mut place: Place, class, pointee| {
                    place.indices.extend_from_slice(path);
                    let pointer = self.pointer_to(class, pointee);
                    self.address(&place, pointer)
                };
                let mut ends = [
                    (forms[0], address(transfer.memory.clone(), transfer.class, forms[0]), transfer.access),
                    (forms[1], address(Place::at(transfer.variable), StorageClass::Function as u32, forms[1]), &[]),
                ];
                if transfer.direction == Direction::ToMemory {
                    ends.reverse();
                }
                let [(form, from, reading), (_, to, writing)] = ends;
                let value = self.compute(Spv::Load, form, &[&[from], reading].concat());
                let value = self.change_form(value, ty, Some(layout), transfer.direction);
                self.body.code.push_parts(Spv::Store as u32, &[to, value], writing);
            }
        }
    }

    /// A loop whose body runs for each index below `length`, which is at least one.
    fn count_up_to(&mut self, length: Id, body: impl FnOnce(&mut Self, Id)) {
        let (uint, flag, zero, one) = (self.ty(Type::U32), self.ty(Type::BOOL), self.uint(0), self.uint(1));
        let before = self.body.block.expect("a block is open");
        let [header, inside, continuing, merge, next] = [(); 5].map(|()| self.out.id());
        self.end_block(Spv::Branch, &[header]);
        self.start_block(header);
        let index = self.compute(Spv::Phi, uint, &[zero, before, next, continuing]);
        self.body.code.push(Spv::LoopMerge, &[merge, continuing, LoopControl::NONE.bits()]);
        self.end_block(Spv::Branch, &[inside]);
        self.start_block(inside);
        body(self, index);
        self.end_block(Spv::Branch, &[continuing]);
        self.start_block(continuing);
        self.body.code.push(Spv::IAdd, &[uint, next, index, one]);
        let goes_on = self.compute(Spv::ULessThan, flag, &[next, length]);
        self.end_block(Spv::BranchConditional, &[goes_on, header, merge]);
        self.start_block(merge);
    }
}
