//! Interned types. A value's type has no layout; only a pointer says how memory is laid out.

use std::ops::Index;

use rustc_hash::{FxHashMap, FxHashSet};
use verlan_base::options::MatrixOrder;
use verlan_base::{IdVec, Scalar, Span, define_id};

use crate::{Annotations, Constant, GlobalId};

define_id!(pub struct Type);
define_id!(pub struct StructId);
define_id!(pub struct SpirvTypeId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    Scalar(Scalar),
    /// Two to four elements. A source vector of one is a scalar.
    Vector(Scalar, u8),
    /// Two to four rows of two to four columns; a part of it is a row. A source matrix with one row or one column is a
    /// vector.
    Matrix {
        scalar: Scalar,
        rows: u8,
        columns: u8,
    },
    Array(Type, Length),
    Struct(StructId),
    Pointer(Pointer),
    Texture(Texture),
    Sampler {
        is_comparison: bool,
    },
    /// A handle to a buffer. [`Op::BufferContent`](crate::Op::BufferContent) gives the memory behind it.
    Buffer(Buffer),
    AccelerationStructure,
    RayQuery,
    /// The output of a geometry shader; `corners` is 1 for points, 2 for lines and 3 for triangles.
    Stream {
        vertex: Type,
        corners: u8,
    },
    /// A type that the source spells as a SPIR-V instruction.
    Spirv(SpirvTypeId),
    /// Of a string literal, which is only ever a constant.
    String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u32),
    Unbounded,
    Specialized(GlobalId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pointer {
    pub pointee: Type,
    pub space: Space,
    /// Present where the host can see the memory.
    pub layout: Option<MemoryLayout>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryLayout {
    pub rules: LayoutRules,
    /// Of a matrix, or an array of them, reached without passing through a field. A row-major vector is a matrix of one
    /// column: some rules give each of its elements a register.
    pub order: MatrixOrder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LayoutRules {
    Std140,
    Std430,
    /// DXC's defaults: a vector is aligned as its element unless it would straddle 16 bytes.
    RelaxedStd140,
    RelaxedStd430,
    DxConstantBuffer,
    DxStructuredBuffer,
    Scalar,
    C,
    /// As `C`, but a resource is a handle that takes room.
    Cpp,
    /// As `Cpp`, with CUDA's aligned vectors.
    Cuda,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Function,
    Private,
    Workgroup,
    /// A read-only shader parameter that has no binding yet. Placing the parameters replaces it.
    Parameter,
    /// A specialisation constant, which is read with a load.
    Specialization,
    /// A bound texture, sampler or acceleration structure, or an array of them.
    Handle,
    Uniform,
    Storage,
    PushConstant,
    ShaderRecord,
    /// A device address. Only these pointers are ordinary data.
    Device,
    Image,
    Input,
    Output,
    TaskPayload,
    RayPayload,
    IncomingRayPayload,
    CallableData,
    IncomingCallableData,
    HitAttribute,
    /// A SPIR-V storage class by number.
    Spirv(u32),
}

/// The nine operands of `_Texture`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    pub texel: Type,
    pub shape: TextureShape,
    pub is_array: bool,
    pub is_multisampled: bool,
    pub sample_count: u8,
    pub access: Access,
    pub is_shadow: bool,
    pub is_combined: bool,
    /// A SPIR-V image format; 0 is unknown.
    pub format: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureShape {
    D1,
    D2,
    D3,
    Cube,
    Buffer,
    Subpass,
}

/// In the order of the `access` argument in the core library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    ReadWrite,
    Write,
    RasterizerOrdered,
    Feedback,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Buffer {
    pub kind: BufferKind,
    pub access: Access,
    /// What a constant buffer holds, or one element of the other kinds.
    pub element: Type,
    /// Set where the source names a layout.
    pub rules: Option<LayoutRules>,
    pub order: MatrixOrder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BufferKind {
    Constant,
    /// `tbuffer` and `TextureBuffer`.
    Texture,
    ParameterBlock,
    Structured,
    Append,
    Consume,
    ByteAddress,
}

#[derive(Clone, Debug, Default)]
pub struct Struct {
    pub name: Box<str>,
    pub fields: Vec<Field>,
    pub annotations: Annotations,
    /// The outermost type of a bound buffer.
    pub is_block: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Box<str>,
    pub ty: Type,
    pub order: MatrixOrder,
    /// The field holds the struct that this one inherits from.
    pub is_base: bool,
    pub annotations: Annotations,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpirvType {
    pub opcode: u32,
    pub operands: Vec<SpirvTypeOperand>,
    /// Size and alignment, if it may be in a buffer.
    pub layout: Option<(u32, u32)>,
}

impl SpirvType {
    /// Not an opcode: the one operand is a number in [`Types::numbered`], which a later call may define.
    pub const NUMBERED: u32 = u32::MAX;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpirvTypeOperand {
    Type(Type),
    Constant(Constant),
    Literal(u32),
}

#[derive(Debug)]
pub struct Types {
    kinds: IdVec<Type, TypeKind>,
    by_kind: FxHashMap<TypeKind, Type>,
    pub structs: IdVec<StructId, Struct>,
    pub spirv: IdVec<SpirvTypeId, SpirvType>,
    /// What `vk::ext_type_def` has made of each `vk::ext_type`, by its number.
    pub numbered: FxHashMap<u32, SpirvType>,
}

impl Type {
    pub const VOID: Type = Type(Scalar::ALL.len() as u32);
    pub const BOOL: Type = Type::scalar(Scalar::Bool);
    pub const I32: Type = Type::scalar(Scalar::I32);
    pub const U32: Type = Type::scalar(Scalar::U32);
    pub const F32: Type = Type::scalar(Scalar::F32);

    pub const fn scalar(scalar: Scalar) -> Type {
        Type(scalar as u32)
    }
}

impl Default for Types {
    fn default() -> Self {
        let mut types = Types {
            kinds: IdVec::default(),
            by_kind: FxHashMap::default(),
            structs: IdVec::default(),
            spirv: IdVec::default(),
            numbered: FxHashMap::default(),
        };
        for scalar in Scalar::ALL {
            types.intern(TypeKind::Scalar(scalar));
        }
        types.intern(TypeKind::Void);
        types
    }
}

impl Index<Type> for Types {
    type Output = TypeKind;
    #[inline]
    fn index(&self, ty: Type) -> &TypeKind {
        &self.kinds[ty]
    }
}

impl Types {
    pub fn intern(&mut self, kind: TypeKind) -> Type {
        *self.by_kind.entry(kind).or_insert_with(|| self.kinds.push(kind))
    }

    /// The instruction of a type, unless it is a `vk::ext_type` that nothing defines.
    pub fn spelled(&self, id: SpirvTypeId) -> Option<&SpirvType> {
        match (self.spirv[id].opcode, &self.spirv[id].operands[..]) {
            (SpirvType::NUMBERED, [SpirvTypeOperand::Literal(number)]) => self.numbered.get(number),
            _ => Some(&self.spirv[id]),
        }
    }

    pub fn count(&self) -> usize {
        self.kinds.len()
    }

    /// A new type, distinct from every other struct.
    pub fn add_struct(&mut self, definition: Struct) -> Type {
        let id = self.structs.push(definition);
        self.intern(TypeKind::Struct(id))
    }

    /// Whether any part is a resource, or something else that has no bytes.
    pub fn holds_handle(&self, ty: Type) -> bool {
        let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
        while let Some(ty) = pending.pop() {
            match self[ty] {
                TypeKind::Scalar(_) | TypeKind::Vector(..) | TypeKind::Matrix { .. } => {}
                TypeKind::Pointer(_) | TypeKind::Void => {}
                TypeKind::Array(element, _) => pending.push(element),
                TypeKind::Struct(id) if seen.insert(id) => {
                    pending.extend(self.structs[id].fields.iter().map(|it| it.ty))
                }
                TypeKind::Struct(_) => {}
                TypeKind::Spirv(id) if self.spirv[id].layout.is_some() => {}
                _ => return true,
            }
        }
        false
    }

    /// A vector, or a scalar if `count` is one.
    pub fn vector(&mut self, scalar: Scalar, count: u8) -> Type {
        if count == 1 { Type::scalar(scalar) } else { self.intern(TypeKind::Vector(scalar, count)) }
    }

    pub fn array(&mut self, element: Type, length: Length) -> Type {
        self.intern(TypeKind::Array(element, length))
    }

    /// A pointer to memory that has no layout.
    pub fn pointer(&mut self, pointee: Type, space: Space) -> Type {
        self.intern(TypeKind::Pointer(Pointer { pointee, space, layout: None }))
    }

    pub fn as_pointer(&self, ty: Type) -> Option<Pointer> {
        match self[ty] {
            TypeKind::Pointer(pointer) => Some(pointer),
            _ => None,
        }
    }

    pub fn as_struct(&self, ty: Type) -> Option<&Struct> {
        match self[ty] {
            TypeKind::Struct(id) => Some(&self.structs[id]),
            _ => None,
        }
    }

    /// What is under any number of arrays.
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let TypeKind::Array(element, _) = self[ty] {
            ty = element;
        }
        ty
    }

    /// The element type of a scalar, vector or matrix.
    pub fn scalar_of(&self, ty: Type) -> Option<Scalar> {
        match self[ty] {
            TypeKind::Scalar(scalar) | TypeKind::Vector(scalar, _) | TypeKind::Matrix { scalar, .. } => Some(scalar),
            _ => None,
        }
    }

    /// The same shape with another element type.
    pub fn with_scalar(&mut self, ty: Type, scalar: Scalar) -> Type {
        match self[ty] {
            TypeKind::Vector(_, count) => self.vector(scalar, count),
            TypeKind::Matrix { rows, columns, .. } => self.intern(TypeKind::Matrix { scalar, rows, columns }),
            _ => Type::scalar(scalar),
        }
    }

    /// How many parts a composite has, if that is known.
    pub fn part_count(&self, ty: Type) -> Option<u32> {
        match self[ty] {
            TypeKind::Vector(_, count) | TypeKind::Matrix { rows: count, .. } => Some(count.into()),
            TypeKind::Array(_, Length::Fixed(count)) => Some(count),
            TypeKind::Struct(id) => Some(self.structs[id].fields.len() as u32),
            _ => None,
        }
    }

    /// The type of an element, row or field. `index` matters only for a struct.
    pub fn part(&mut self, ty: Type, index: u32) -> Type {
        match self[ty] {
            TypeKind::Vector(scalar, _) => Type::scalar(scalar),
            TypeKind::Matrix { scalar, columns, .. } => self.vector(scalar, columns),
            TypeKind::Array(element, _) => element,
            TypeKind::Struct(id) => self.structs[id].fields[index as usize].ty,
            other => panic!("{other:?} has no parts"),
        }
    }

    /// The type of a pointer to a part of what `pointer` points to.
    pub fn part_pointer(&mut self, pointer: Type, index: u32) -> Type {
        let mut pointer = self.as_pointer(pointer).expect("a pointer type");
        if let (Some(layout), Some(definition)) = (&mut pointer.layout, self.as_struct(pointer.pointee)) {
            layout.order = definition.fields[index as usize].order;
        }
        if let (Some(layout), TypeKind::Matrix { .. }) = (&mut pointer.layout, self[pointer.pointee]) {
            layout.order = MatrixOrder::ColumnMajor;
        }
        pointer.pointee = self.part(pointer.pointee, index);
        self.intern(TypeKind::Pointer(pointer))
    }
}
