//! Where data lies in memory. Emission and reflection both ask this one engine, so they cannot disagree.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use verlan_base::options::{Convention, MatrixOrder};
use verlan_base::{Attr, Code, Diagnostic, Diagnostics, Scalar};

use crate::types::{BufferKind, Field, LayoutRules, Length, MemoryLayout, StructId};
use crate::{Module, Type, TypeKind};

/// Explicit offsets put two fields in the same bytes.
pub const OVERLAPPING_FIELDS: Code = Code(590);
/// An explicit offset is not a multiple of the size of the field's elements.
pub const MISALIGNED_FIELD: Code = Code(591);

/// The size of a constant register, which the rules for uniform buffers round to.
const REGISTER: u32 = 16;

/// Computes layouts on demand and remembers those of structs.
#[derive(Debug)]
pub struct Layouts {
    convention: Convention,
    structs: FxHashMap<(StructId, LayoutRules), Rc<StructLayout>>,
    faults: Vec<Diagnostic>,
}

/// All in bytes. Unless the rules make it a handle, a resource has no size, and an unbounded array counts as having no elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub size: u32,
    pub alignment: u32,
    /// Between the elements of an array or vector, or the stored rows or columns of a matrix; otherwise zero.
    pub stride: u32,
}

#[derive(Debug)]
pub struct StructLayout {
    pub extent: Extent,
    /// One for each field, whether or not it takes room.
    pub offsets: Vec<u32>,
}

impl Extent {
    const NOTHING: Extent = Extent { size: 0, alignment: 1, stride: 0 };
}

impl MemoryLayout {
    /// Whether a vector stands for a matrix whose elements each have a register to themselves.
    pub fn spreads_vectors(self) -> bool {
        self.rules == LayoutRules::DxConstantBuffer && self.order == MatrixOrder::RowMajor
    }
}

impl LayoutRules {
    /// Whether arrays, matrices and structs start at a new register.
    fn rounds_to_registers(self) -> bool {
        matches!(self, Self::Std140 | Self::RelaxedStd140 | Self::DxConstantBuffer)
    }

    /// Whether a vector is aligned as its elements are.
    fn packs_vectors(self) -> bool {
        matches!(self, Self::DxConstantBuffer | Self::DxStructuredBuffer | Self::Scalar) || self.is_native()
    }

    /// Whether these are the rules of a C or C++ compiler.
    fn is_native(self) -> bool {
        matches!(self, Self::C | Self::Cpp | Self::Cuda)
    }

    /// The room for a resource or an unbounded array, under the rules where those are handles.
    fn handle(self, ty: TypeKind) -> Option<Extent> {
        let size = match ty {
            _ if !matches!(self, Self::Cpp | Self::Cuda) => return None,
            TypeKind::Texture(texture) if texture.is_combined && self == Self::Cpp => 16,
            TypeKind::Texture(_) | TypeKind::Sampler { .. } | TypeKind::AccelerationStructure => 8,
            TypeKind::Buffer(buffer) => match buffer.kind {
                BufferKind::Constant | BufferKind::Texture | BufferKind::ParameterBlock => 8,
                BufferKind::Structured | BufferKind::ByteAddress => 16,
                BufferKind::Append | BufferKind::Consume => 32,
            },
            TypeKind::Array(_, Length::Unbounded) => 16,
            _ => return None,
        };
        Some(Extent { size, alignment: 8, stride: 0 })
    }

    /// The type that holds a scalar in memory, where there is no `bool`.
    pub fn stored(self, scalar: Scalar) -> Scalar {
        match scalar {
            Scalar::Bool if self.is_native() => Scalar::U8,
            Scalar::Bool => Scalar::U32,
            _ => scalar,
        }
    }

    fn vector(self, scalar: Scalar, count: u8) -> Extent {
        let (stride, count) = (self.stored(scalar).bits() / 8, u32::from(count));
        // CUDA builds a vector of halves from pairs.
        if self == Self::Cuda && scalar == Scalar::F16 && count > 1 {
            return Extent { size: stride * count.next_multiple_of(2), alignment: 4, stride };
        }
        let alignment = match self {
            Self::Cuda if count != 3 => (stride * count).min(REGISTER),
            _ if self.packs_vectors() => stride,
            _ => stride * count.next_power_of_two(),
        };
        Extent { size: stride * count, alignment, stride }
    }
}

impl Layouts {
    pub fn new(convention: Convention) -> Layouts {
        Layouts { convention, structs: FxHashMap::default(), faults: Vec::new() }
    }

    pub fn extent(&mut self, module: &Module, ty: Type, layout: MemoryLayout) -> Extent {
        let rules = layout.rules;
        if let Some(handle) = rules.handle(module.types[ty]) {
            return handle;
        }
        match module.types[ty] {
            TypeKind::Scalar(scalar) => Extent { stride: 0, ..rules.vector(scalar, 1) },
            TypeKind::Vector(scalar, count) if layout.spreads_vectors() => {
                self.repeat(rules.vector(scalar, 1), count.into(), rules)
            }
            TypeKind::Vector(scalar, count) => rules.vector(scalar, count),
            TypeKind::Matrix { scalar, rows, columns } => {
                let (count, length) =
                    if layout.order == MatrixOrder::RowMajor { (rows, columns) } else { (columns, rows) };
                self.repeat(rules.vector(scalar, length), count.into(), rules)
            }
            TypeKind::Array(element, length) => {
                let element = self.extent(module, element, layout);
                self.repeat(element, default_length(module, length), rules)
            }
            TypeKind::Struct(id) => self.of_struct(module, id, rules).extent,
            TypeKind::Pointer(_) => Extent { size: 8, alignment: 8, stride: 0 },
            TypeKind::Spirv(id) => match module.types.spirv[id].layout {
                Some((size, alignment)) => Extent { size, alignment: alignment.max(1), stride: 0 },
                None => Extent::NOTHING,
            },
            _ => Extent::NOTHING,
        }
    }

    /// The distance between neighbours in an array or a structured buffer of `element`.
    pub fn array_stride(&mut self, module: &Module, element: Type, layout: MemoryLayout) -> u32 {
        let element = self.extent(module, element, layout);
        self.repeat(element, 1, layout.rules).stride
    }

    pub fn of_struct(&mut self, module: &Module, id: StructId, rules: LayoutRules) -> Rc<StructLayout> {
        if let Some(known) = self.structs.get(&(id, rules)) {
            return known.clone();
        }
        let layout = Rc::new(self.lay_out(module, id, rules));
        self.structs.insert((id, rules), layout.clone());
        layout
    }

    /// Reports what is wrong with the structs laid out since the last call.
    pub fn report_faults(&mut self, diagnostics: &Diagnostics) {
        self.faults.drain(..).for_each(|fault| diagnostics.report(fault));
    }

    /// Whether the size of a struct or an array includes the padding after its last part.
    fn pads_end(&self, rules: LayoutRules) -> bool {
        match rules {
            LayoutRules::DxConstantBuffer => false,
            LayoutRules::Scalar | LayoutRules::DxStructuredBuffer => self.convention == Convention::Dxc,
            _ => true,
        }
    }

    fn repeat(&self, element: Extent, count: u32, rules: LayoutRules) -> Extent {
        if element == Extent::NOTHING {
            return element;
        }
        let alignment = if rules.rounds_to_registers() { element.alignment.max(REGISTER) } else { element.alignment };
        let stride = round_up(element.size, alignment);
        let last = if self.pads_end(rules) { stride } else { element.size };
        let size = count.checked_sub(1).map_or(0, |before| stride.saturating_mul(before).saturating_add(last));
        Extent { size, alignment, stride }
    }

    fn lay_out(&mut self, module: &Module, id: StructId, rules: LayoutRules) -> StructLayout {
        let definition = &module.types.structs[id];
        let fields = &definition.fields;
        let extents: Vec<Extent> = fields
            .iter()
            .map(|field| self.extent(module, field.ty, MemoryLayout { rules, order: field.order }))
            .collect();

        // Fields that name no register follow all those that do.
        let register_end =
            |(field, extent): (&Field, &Extent)| Some(register_offset(field)?.saturating_add(extent.size));
        let mut next = fields.iter().zip(&extents).filter_map(register_end).max().unwrap_or(0);
        let (mut size, mut alignment, mut has_explicit) = (0, 1, false);
        let mut offsets = Vec::with_capacity(fields.len());
        for (field, &extent) in fields.iter().zip(&extents) {
            let written = integer_argument(field, Attr::VkOffset);
            let explicit = written.or_else(|| register_offset(field));
            let offset = explicit.unwrap_or_else(|| match module.types[field.ty] {
                TypeKind::Vector(..) if !MemoryLayout { rules, order: field.order }.spreads_vectors() => {
                    place_vector(next, extent, rules)
                }
                _ => round_up(next, extent.alignment),
            });
            let end = offset.saturating_add(extent.size);
            if explicit.is_none() || written.is_some() {
                next = end;
            }
            has_explicit |= explicit.is_some();
            size = size.max(end);
            alignment = alignment.max(extent.alignment);
            offsets.push(offset);
        }

        if has_explicit {
            self.check_explicit_offsets(module, fields, &extents, &offsets);
        }
        if size == u32::MAX {
            let message = format!("`{}` is too large: the limit on a type in memory is 4 GiB", definition.name);
            self.faults.push(Diagnostic::error(Code::LIMIT, definition.span, message));
        }
        if rules.rounds_to_registers() && extents.iter().any(|&extent| extent != Extent::NOTHING) {
            alignment = alignment.max(REGISTER);
        }
        let size = if self.pads_end(rules) { round_up(size, alignment) } else { size };
        StructLayout { extent: Extent { size, alignment, stride: 0 }, offsets }
    }

    fn check_explicit_offsets(&mut self, module: &Module, fields: &[Field], extents: &[Extent], offsets: &[u32]) {
        let mut by_offset: Vec<usize> = (0..fields.len()).filter(|&index| extents[index].size > 0).collect();
        by_offset.sort_by_key(|&index| offsets[index]);
        for &index in &by_offset {
            let (field, offset) = (&fields[index], offsets[index]);
            let natural = MemoryLayout { rules: LayoutRules::Scalar, order: field.order };
            let unit = self.extent(module, field.ty, natural).alignment.min(extents[index].alignment);
            if offset % unit != 0 {
                let message = format!("the offset of `{}` is {offset}, which is not a multiple of {unit}", field.name);
                self.faults.push(Diagnostic::error(MISALIGNED_FIELD, field.span, message));
            }
        }
        for pair in by_offset.windows(2) {
            if offsets[pair[0]].saturating_add(extents[pair[0]].size) > offsets[pair[1]] {
                let (mut earlier, mut later) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
                // DXC reports the first of two globals that share a register.
                if fields[earlier].annotations.has(Attr::Register) && offsets[earlier] == offsets[later] {
                    (earlier, later) = (later, earlier);
                }
                let message = format!("`{}` overlaps `{}`", fields[later].name, fields[earlier].name);
                let note = format!("this takes {} bytes from offset {}", extents[earlier].size, offsets[earlier]);
                let fault = Diagnostic::error(OVERLAPPING_FIELDS, fields[later].span, message);
                self.faults.push(fault.note(fields[earlier].span, note));
            }
        }
    }
}

/// The number of elements to make room for. A specialisation constant counts as its default.
fn default_length(module: &Module, length: Length) -> u32 {
    match length {
        Length::Fixed(count) => count,
        Length::Unbounded => 0,
        Length::Specialized(global) => {
            let default = module.globals[global].initial.and_then(|initial| module.as_number(initial.into()));
            default.map_or(1, |number| number.to_int() as u32)
        }
    }
}

fn place_vector(next: u32, vector: Extent, rules: LayoutRules) -> u32 {
    let alignment = match rules {
        LayoutRules::RelaxedStd140 | LayoutRules::RelaxedStd430 if vector.stride <= 4 => vector.stride,
        LayoutRules::DxConstantBuffer => vector.stride,
        _ => return round_up(next, vector.alignment),
    };
    let offset = round_up(next, alignment);
    let straddles = offset % REGISTER + vector.size > REGISTER;
    if straddles { round_up(offset, REGISTER) } else { offset }
}

/// The offset that `packoffset` or `register(cN)` gives.
fn register_offset(field: &Field) -> Option<u32> {
    integer_argument(field, Attr::PackOffset).or_else(|| {
        let register = field.annotations.all(Attr::Register).find(|register| register.text(0) == Some("c"))?;
        Some(u32::try_from(register.int(1)?).ok()?.saturating_mul(REGISTER))
    })
}

fn integer_argument(field: &Field, attr: Attr) -> Option<u32> {
    u32::try_from(field.annotations.find(attr)?.int(0)?).ok()
}

fn round_up(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}
