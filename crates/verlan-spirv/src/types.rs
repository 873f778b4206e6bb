//! Types. One IR type has a logical form, for values and private memory, and a form for each layout in buffers.
//!
//! A source row is a SPIR-V column. A matrix that is not of floats is an array of its rows, or of its columns in a
//! column-major buffer. A struct leaves out the fields that hold no data, in every form.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use spirv::{Capability, Decoration, Op, StorageClass};
use verlan_base::options::MatrixOrder;
use verlan_base::{Code, IdVec, Scalar};
use verlan_ir::types::{LayoutRules, Length, MemoryLayout, Pointer, StructId};
use verlan_ir::{Module, Space, Type, TypeKind};

use crate::codes;
use crate::decorations::Target;
use crate::emitter::Emitter;
use crate::grammar::Kind;
use crate::writer::{Id, Words};

/// The most members that a SPIR-V struct can have.
const MAX_MEMBERS: usize = 16383;

const PACKED_ROWS: MemoryLayout = MemoryLayout { rules: LayoutRules::DxConstantBuffer, order: MatrixOrder::RowMajor };

pub struct TypeTable {
    /// Zero until declared.
    pub logical: IdVec<Type, Id>,
    laid_out: FxHashMap<(Type, MemoryLayout), Id>,
    scalars: [Id; Scalar::ALL.len()],
    contents: IdVec<Type, Option<Contents>>,
    members: FxHashMap<StructId, Rc<[Option<u32>]>>,
    /// How many structs are waiting for the types of their members.
    pub open_structs: u32,
    /// Device pointers that have been announced, and are defined when no struct is open.
    pub forward: Vec<(Id, Pointer)>,
    /// Direct3D packs a field after the last row of a row-major matrix, and SPIR-V counts that room as the matrix's. In a
    /// module that has such a field, these matrices are arrays of rows.
    pub rows_as_arrays: bool,
}

impl TypeTable {
    pub fn new(module: &Module, rows_as_arrays: bool) -> TypeTable {
        TypeTable {
            logical: IdVec::filled(0, module.types.count()),
            laid_out: FxHashMap::default(),
            scalars: Default::default(),
            contents: IdVec::filled(None, module.types.count()),
            members: FxHashMap::default(),
            open_structs: 0,
            forward: Vec::new(),
            rows_as_arrays,
        }
    }
}

/// What a type holds at any depth, not counting what its pointers point to.
#[derive(Clone, Copy, Default)]
pub struct Contents {
    pub data: bool,
    pub bits8: bool,
    pub bits16: bool,
    pub bools: bool,
    pub pointers: bool,
    pub array_matrices: bool,
    /// A type with no null constant.
    pub opaque: bool,
    /// A type that only a local or private variable can hold.
    pub private: bool,
    pub unbounded: bool,
    /// How many scalars, vectors and matrices. A specialised length counts as the most that there can be.
    pub parts: u32,
}

impl Contents {
    fn union(self, other: Contents) -> Contents {
        Contents {
            data: self.data | other.data,
            bits8: self.bits8 | other.bits8,
            bits16: self.bits16 | other.bits16,
            bools: self.bools | other.bools,
            pointers: self.pointers | other.pointers,
            array_matrices: self.array_matrices | other.array_matrices,
            opaque: self.opaque | other.opaque,
            private: self.private | other.private,
            unbounded: self.unbounded | other.unbounded,
            parts: self.parts.saturating_add(other.parts),
        }
    }
}

/// How the memory behind a pointer is laid out, if the host can see it.
pub fn layout_of(pointer: Pointer) -> Option<MemoryLayout> {
    let natural = MemoryLayout { rules: LayoutRules::Scalar, order: MatrixOrder::RowMajor };
    pointer.layout.or((pointer.space == Space::Device).then_some(natural))
}

impl Emitter<'_> {
    pub fn contents(&mut self, ty: Type) -> Contents {
        if let Some(known) = self.types.contents[ty] {
            return known;
        }
        let types = &self.module.types;
        let data = Contents { data: true, parts: 1, ..Contents::default() };
        let of_scalar = |scalar: Scalar| Contents {
            bits8: scalar.bits() == 8,
            bits16: scalar.bits() == 16,
            bools: scalar == Scalar::Bool,
            ..data
        };
        let contents = match types[ty] {
            TypeKind::Scalar(scalar) | TypeKind::Vector(scalar, _) => of_scalar(scalar),
            TypeKind::Matrix { scalar, .. } => Contents { array_matrices: !scalar.is_float(), ..of_scalar(scalar) },
            TypeKind::Array(_, Length::Fixed(0)) => Contents::default(),
            TypeKind::Array(element, Length::Unbounded) => Contents { unbounded: true, ..self.contents(element) },
            TypeKind::Array(element, length) => {
                let (each, count) =
                    (self.contents(element), if let Length::Fixed(count) = length { count } else { u32::MAX });
                Contents { parts: each.parts.saturating_mul(count), ..each }
            }
            TypeKind::Struct(id) => types.structs[id]
                .fields
                .iter()
                .fold(Contents::default(), |all, field| all.union(self.contents(field.ty))),
            TypeKind::Pointer(_) => Contents { pointers: true, ..data },
            TypeKind::RayQuery => Contents { opaque: true, private: true, ..data },
            TypeKind::Spirv(id) => Contents { opaque: true, private: is_private(types.spirv[id].opcode), ..data },
            _ => Contents::default(),
        };
        self.types.contents[ty] = Some(contents);
        contents
    }

    /// For each field, its position among the members.
    pub fn members(&mut self, id: StructId) -> Rc<[Option<u32>]> {
        if let Some(known) = self.types.members.get(&id) {
            return known.clone();
        }
        let mut positions = 0..;
        let fields = self.module.types.structs[id].fields.iter();
        let members: Rc<[_]> =
            fields.map(|field| if self.contents(field.ty).data { positions.next() } else { None }).collect();
        self.types.members.insert(id, members.clone());
        members
    }

    /// The position in SPIR-V of a part of a composite, unless it is left out.
    pub fn part_position(&mut self, composite: Type, index: u32) -> Option<u32> {
        match self.module.types[composite] {
            TypeKind::Struct(id) => self.members(id)[index as usize],
            _ => Some(index),
        }
    }

    pub fn declare_type(&mut self, op: Op, operands: &[u32]) -> Id {
        self.declare_strided(op as u32, operands, 0)
    }

    /// A type with an array stride, unless that is zero.
    pub fn declare_strided(&mut self, opcode: u32, operands: &[u32], stride: u32) -> Id {
        let (id, is_new) = self.out.unique(opcode, stride, operands);
        if is_new {
            self.require_for(Kind::Opcode, opcode);
            self.out.declarations.push_parts(opcode, &[id], operands);
            if stride != 0 {
                self.decorate(id, Decoration::ArrayStride, &[stride]);
            }
        }
        id
    }

    pub fn scalar_type(&mut self, scalar: Scalar) -> Id {
        if self.types.scalars[scalar as usize] == 0 {
            let bits = scalar.bits();
            self.require_width(scalar.is_float(), bits);
            self.types.scalars[scalar as usize] = match scalar {
                Scalar::Bool => self.declare_type(Op::TypeBool, &[]),
                _ if scalar.is_float() => self.declare_type(Op::TypeFloat, &[bits]),
                _ => self.declare_type(Op::TypeInt, &[bits, scalar.is_signed_integer().into()]),
            };
        }
        self.types.scalars[scalar as usize]
    }

    pub fn require_width(&mut self, is_float: bool, bits: u32) {
        match (is_float, bits) {
            (false, 8) => self.require(Capability::Int8),
            (false, 16) => self.require(Capability::Int16),
            (false, 64) => self.require(Capability::Int64),
            (true, 16) => self.require(Capability::Float16),
            (true, 64) => self.require(Capability::Float64),
            _ => {}
        }
    }

    /// A scalar if `count` is one.
    pub fn vector_type(&mut self, scalar: Scalar, count: u8) -> Id {
        let element = self.scalar_type(scalar);
        if count == 1 { element } else { self.declare_type(Op::TypeVector, &[element, count.into()]) }
    }

    pub fn pointer_to(&mut self, class: u32, pointee: Id) -> Id {
        self.require_for(Kind::StorageClass, class);
        self.declare_type(Op::TypePointer, &[class, pointee])
    }

    /// The type of a value.
    pub fn ty(&mut self, ty: Type) -> Id {
        if self.types.logical[ty] == 0 {
            let id = self.declare(ty, None);
            self.types.logical[ty] = id;
            self.define_forward_pointers();
        }
        self.types.logical[ty]
    }

    /// The type in memory that has this layout, or none.
    pub fn type_in(&mut self, ty: Type, layout: Option<MemoryLayout>) -> Id {
        let Some(mut layout) = layout else { return self.ty(ty) };
        match self.module.types[self.module.types.innermost(ty)] {
            TypeKind::Matrix { .. } | TypeKind::Vector(..) => {}
            _ => layout.order = MatrixOrder::default(),
        }
        if let Some(&known) = self.types.laid_out.get(&(ty, layout)) {
            return known;
        }
        let id = self.declare(ty, Some(layout));
        self.types.laid_out.insert((ty, layout), id);
        self.define_forward_pointers();
        id
    }

    fn declare(&mut self, ty: Type, layout: Option<MemoryLayout>) -> Id {
        let stored = |scalar| layout.map_or(scalar, |layout| layout.rules.stored(scalar));
        match self.module.types[ty] {
            TypeKind::Void => self.declare_type(Op::TypeVoid, &[]),
            TypeKind::Scalar(scalar) => self.scalar_type(stored(scalar)),
            TypeKind::Vector(scalar, count) if layout.is_some_and(MemoryLayout::spreads_vectors) => {
                self.declare_array(Type::scalar(scalar), Length::Fixed(count.into()), layout)
            }
            TypeKind::Vector(scalar, count) => self.vector_type(stored(scalar), count),
            TypeKind::Matrix { scalar, rows, columns } if self.is_true_matrix(ty, layout) => {
                let row = self.vector_type(scalar, columns);
                self.declare_type(Op::TypeMatrix, &[row, rows.into()])
            }
            TypeKind::Matrix { scalar, rows, columns } => {
                let (count, length) = if self.is_transposed(ty, layout) { (columns, rows) } else { (rows, columns) };
                let operands = [self.vector_type(stored(scalar), length), self.uint(count.into())];
                let stride = layout.map_or(0, |layout| self.layouts.extent(self.module, ty, layout).stride);
                self.declare_strided(Op::TypeArray as u32, &operands, stride)
            }
            TypeKind::Array(element, length) => self.declare_array(element, length, layout),
            TypeKind::Struct(id) => self.declare_struct(id, layout),
            TypeKind::Spirv(_) if layout.is_some() && self.contents(ty).private => {
                self.error(codes::NOT_REPRESENTABLE, "this has a part with no bytes, so a buffer cannot hold it");
                self.scalar_type(Scalar::U32)
            }
            TypeKind::Pointer(_) | TypeKind::Spirv(_) if layout.is_some() => self.ty(ty),
            TypeKind::Pointer(pointer) if pointer.space == Space::Device => self.declare_device_pointer(ty, pointer),
            TypeKind::Pointer(pointer) => {
                let pointee = self.type_in(pointer.pointee, pointer.layout);
                self.pointer_to(self.storage_class(pointer.space), pointee)
            }
            TypeKind::Texture(texture) if texture.is_combined => self.sampled_image_type(texture),
            TypeKind::RayQuery if layout.is_some() => {
                self.error(codes::NOT_REPRESENTABLE, "a `RayQuery` has no bytes, so a buffer cannot hold one");
                self.scalar_type(Scalar::U32)
            }
            TypeKind::Texture(texture) => self.image_type(texture),
            TypeKind::Sampler { .. } => self.declare_type(Op::TypeSampler, &[]),
            TypeKind::AccelerationStructure => self.declare_type(Op::TypeAccelerationStructureKHR, &[]),
            TypeKind::RayQuery => self.declare_type(Op::TypeRayQueryKHR, &[]),
            TypeKind::Spirv(id) => self.declare_spelled_type(id),
            TypeKind::Buffer(_) | TypeKind::Stream { .. } | TypeKind::String => {
                self.error(codes::NOT_REPRESENTABLE, "SPIR-V cannot hold a buffer, a stream or a string in a value");
                self.scalar_type(Scalar::U32)
            }
        }
    }

    /// Whether this is a matrix that SPIR-V has as one, and not as an array.
    fn is_true_matrix(&self, ty: Type, layout: Option<MemoryLayout>) -> bool {
        matches!(self.module.types[ty], TypeKind::Matrix { scalar, .. } if scalar.is_float())
            && !(self.types.rows_as_arrays && layout == Some(PACKED_ROWS))
    }

    fn ends_with_packed_rows(&self, ty: Type, layout: MemoryLayout) -> bool {
        match self.module.types[self.module.types.innermost(ty)] {
            TypeKind::Matrix { .. } => layout == PACKED_ROWS,
            TypeKind::Struct(id) => self.module.types.structs[id]
                .fields
                .last()
                .is_some_and(|last| self.ends_with_packed_rows(last.ty, MemoryLayout { order: last.order, ..layout })),
            _ => false,
        }
    }

    /// Whether this is a matrix that is stored as an array of its columns.
    pub fn is_transposed(&self, ty: Type, layout: Option<MemoryLayout>) -> bool {
        matches!(self.module.types[ty], TypeKind::Matrix { scalar, .. } if !scalar.is_float())
            && layout.is_some_and(|layout| layout.order == MatrixOrder::ColumnMajor)
    }

    fn declare_array(&mut self, element: Type, length: Length, layout: Option<MemoryLayout>) -> Id {
        let is_block =
            self.module.types.as_struct(self.module.types.innermost(element)).is_some_and(|inner| inner.is_block);
        let stride = match layout {
            Some(layout) if !is_block => self.layouts.array_stride(self.module, element, layout),
            _ => 0,
        };
        if layout.is_some() && !is_block && self.contents(element).unbounded {
            self.error(codes::NOT_REPRESENTABLE, "the elements of an array or a buffer must have a fixed size");
        }
        let element = self.type_in(element, layout);
        if length == Length::Unbounded {
            return self.declare_strided(Op::TypeRuntimeArray as u32, &[element], stride);
        }
        let length = self.array_length_id(length);
        self.declare_strided(Op::TypeArray as u32, &[element, length], stride)
    }

    /// SPIR-V has no array of no elements, so that has one.
    pub fn array_length_id(&mut self, length: Length) -> Id {
        match length {
            Length::Fixed(count) => self.uint(count.max(1)),
            Length::Specialized(global) => self.required_specialization(global),
            Length::Unbounded => self.uint(1),
        }
    }

    fn declare_struct(&mut self, id: StructId, layout: Option<MemoryLayout>) -> Id {
        let definition = &self.module.types.structs[id];
        let members = self.members(id);
        let kept = || definition.fields.iter().zip(members.iter()).enumerate();
        let kept = || kept().filter_map(|(index, (field, &member))| Some((index, field, member?)));
        let layout_for = |order| layout.map(|layout| MemoryLayout { order, ..layout });

        self.types.open_structs += 1;
        let mut types: Words = kept().map(|(_, field, _)| self.type_in(field.ty, layout_for(field.order))).collect();
        self.types.open_structs -= 1;
        // Some drivers fail on a value that has no members.
        if types.is_empty() && layout.is_none() {
            types.push(self.scalar_type(Scalar::U32));
        }
        if types.len() > MAX_MEMBERS {
            let message = format!("`{}` is past SPIR-V's limit of {MAX_MEMBERS} fields", definition.name);
            self.error(Code::LIMIT, message);
        }
        let result = self.out.id();
        self.out.declarations.push_parts(Op::TypeStruct as u32, &[result], &types);
        self.out.name(result, &definition.name);
        self.apply_annotations(Target::Id(result), &definition.annotations);

        let placed = layout.map(|layout| self.layouts.of_struct(self.module, id, layout.rules));
        for (index, field, member) in kept() {
            self.out.member_name(result, member, &field.name);
            if let (Some(placed), Some(layout)) = (&placed, layout_for(field.order)) {
                self.place_member(result, member, placed.offsets[index], field.ty, layout);
                let shares_register = placed.offsets.get(index + 1).is_some_and(|next| next % 16 != 0);
                self.types.rows_as_arrays |= shares_register && self.ends_with_packed_rows(field.ty, layout);
            }
            if self.contents(field.ty).unbounded && member as usize + 1 < types.len() {
                let message = format!("`{}` has no fixed size, so it must be the last field", field.name);
                self.at(field.span, |emitter| emitter.error(codes::NOT_REPRESENTABLE, message));
            }
            if let Some(inner) = self.module.types.as_struct(field.ty)
                && layout.is_some()
                && self.contents(field.ty).unbounded
            {
                let message = format!(
                    "`{}` has no fixed size, so it cannot be inside another struct or a buffer's block",
                    inner.name
                );
                self.at(field.span, |emitter| emitter.error(codes::NOT_REPRESENTABLE, message));
            }
            if layout.is_some() || definition.is_block {
                self.apply_annotations(Target::Member(result, member), &field.annotations);
            }
        }
        result
    }

    pub fn place_member(&mut self, parent: Id, member: u32, offset: u32, ty: Type, layout: MemoryLayout) {
        let target = Target::Member(parent, member);
        self.decorate_target(target, Decoration::Offset as u32, &[offset]);
        let inner = self.module.types.innermost(ty);
        if self.is_true_matrix(inner, Some(layout)) {
            let order = if layout.order == MatrixOrder::RowMajor { Decoration::ColMajor } else { Decoration::RowMajor };
            let stride = self.layouts.extent(self.module, inner, layout).stride;
            self.decorate_target(target, order as u32, &[]);
            self.decorate_target(target, Decoration::MatrixStride as u32, &[stride]);
        }
    }

    /// Requires what lets 8- and 16-bit types be in the memory behind a pointer.
    pub fn require_narrow_storage(&mut self, pointer: Pointer) {
        use Capability::*;
        let contents = self.contents(pointer.pointee);
        let (for8, for16) = match pointer.space {
            Space::Storage | Space::Device => (Some(StorageBuffer8BitAccess), StorageBuffer16BitAccess),
            Space::Uniform => (Some(UniformAndStorageBuffer8BitAccess), UniformAndStorageBuffer16BitAccess),
            Space::PushConstant => (Some(StoragePushConstant8), StoragePushConstant16),
            Space::Input | Space::Output => (None, StorageInputOutput16),
            _ => return,
        };
        let narrow_bools = contents.bools && pointer.layout.is_some_and(|layout| layout.rules == LayoutRules::C);
        if let Some(capability) = for8.filter(|_| contents.bits8 || narrow_bools) {
            let is_uniform = pointer.space == Space::Storage && self.version < (1, 3);
            self.require(if is_uniform { UniformAndStorageBuffer8BitAccess } else { capability });
        }
        if contents.bits16 {
            self.require(for16);
        }
    }

    pub fn storage_class(&self, space: Space) -> u32 {
        let class = match space {
            Space::Function => StorageClass::Function,
            Space::Private | Space::Parameter | Space::Specialization => StorageClass::Private,
            Space::Workgroup => StorageClass::Workgroup,
            Space::Handle => StorageClass::UniformConstant,
            Space::Storage if self.version >= (1, 3) => StorageClass::StorageBuffer,
            Space::Uniform | Space::Storage => StorageClass::Uniform,
            Space::PushConstant => StorageClass::PushConstant,
            Space::ShaderRecord => StorageClass::ShaderRecordBufferKHR,
            Space::Device => StorageClass::PhysicalStorageBuffer,
            Space::Image => StorageClass::Image,
            Space::Input => StorageClass::Input,
            Space::Output => StorageClass::Output,
            Space::TaskPayload => StorageClass::TaskPayloadWorkgroupEXT,
            Space::RayPayload => StorageClass::RayPayloadKHR,
            Space::IncomingRayPayload => StorageClass::IncomingRayPayloadKHR,
            Space::CallableData => StorageClass::CallableDataKHR,
            Space::IncomingCallableData => StorageClass::IncomingCallableDataKHR,
            Space::HitAttribute => StorageClass::HitAttributeKHR,
            Space::Spirv(class) if class == StorageClass::HitObjectAttributeNV as u32 && !self.uses_nv_reordering => {
                StorageClass::HitObjectAttributeEXT
            }
            Space::Spirv(class) => return class,
        };
        class as u32
    }

    /// The element type and the number of elements of a scalar or vector.
    pub fn shape(&self, ty: Type) -> Option<(Scalar, u8)> {
        match self.module.types[ty] {
            TypeKind::Scalar(scalar) => Some((scalar, 1)),
            TypeKind::Vector(scalar, count) => Some((scalar, count)),
            _ => None,
        }
    }
}

fn is_private(type_opcode: u32) -> bool {
    use Op::*;
    matches!(
        Op::from_u32(type_opcode),
        Some(TypeCooperativeMatrixKHR | TypeHitObjectEXT | TypeHitObjectNV | TypeTensorLayoutNV | TypeTensorViewNV)
    )
}
