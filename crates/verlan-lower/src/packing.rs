//! Values as bytes: `sizeof`, `bit_cast`, `reinterpret`, and the payloads of interface values.

use verlan_base::options::{Convention, MatrixOrder};
use verlan_base::{BinaryOp, Scalar};
use verlan_ir::layout::Extent;
use verlan_ir::types::{LayoutRules, Length, MemoryLayout};
use verlan_ir::{Op, Type, TypeKind, Value};
use verlan_sema::ty::Ty;

use crate::report::Lowered;
use crate::{Lowering, codes};

const NATURAL: MemoryLayout = MemoryLayout { rules: LayoutRules::Scalar, order: MatrixOrder::RowMajor };
/// The size of the largest value that can be seen as bytes.
const MAX_BYTES: u32 = 1 << 20;

/// Values lie in the scalar layout. This says how their matrices do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Packing {
    ByRows,
    /// In the order that they have in a buffer.
    AsDeclared,
}

/// A leaf's offset in bytes, and the type of its bits.
type Slot = (u32, Scalar);

impl Lowering<'_, '_> {
    /// `sizeof` or `alignof`, for types of the current body.
    pub(crate) fn extent(&mut self, of: Ty, layout: Option<Ty>, is_alignment: bool) -> Lowered<u32> {
        let (of, layout) = (self.concrete(of), layout.map(|layout| self.concrete(layout)));
        let (ty, rules) = (self.lower_type(of)?, self.named_layout(layout.as_slice())?);
        if !self.is_plain_data(ty) && ty != Type::VOID && self.marker_of(of).is_none_or(|marker| marker.name != "spirv")
        {
            return self.fail(codes::BAD_BIT_CAST, format!("`{}` has no size", self.checker.type_name(of)));
        }
        let layout = MemoryLayout { rules: rules.unwrap_or(NATURAL.rules), order: self.matrix_order(of, None) };
        let Extent { size, alignment, .. } = self.layouts.extent(&self.module, ty, layout);
        Ok(match self.options.convention {
            _ if is_alignment => alignment,
            // HLSL's `sizeof` counts the padding at the end, as C's does.
            Convention::Dxc => size.next_multiple_of(alignment),
            Convention::Slangc if layout.rules == LayoutRules::Std430 => self.used_size(ty, layout),
            _ => size,
        })
    }

    /// The size without the padding at the end.
    fn used_size(&mut self, ty: Type, layout: MemoryLayout) -> u32 {
        let last = self.module.types.part_count(ty).and_then(|count| count.checked_sub(1));
        let (offset, last) = match (self.module.types[ty], last) {
            (TypeKind::Struct(id), Some(last)) => {
                (self.layouts.of_struct(&self.module, id, layout.rules).offsets[last as usize], last)
            }
            (TypeKind::Array(..), Some(last)) => (self.layouts.extent(&self.module, ty, layout).stride * last, last),
            _ => return self.layouts.extent(&self.module, ty, layout).size,
        };
        let part = self.module.types.part(ty, last);
        offset + self.used_size(part, layout)
    }

    pub(crate) fn bit_cast(&mut self, value: Value, to: Type) -> Lowered<Value> {
        let from = self.type_of(value);
        if from == to {
            return Ok(value);
        }
        let (from_size, to_size) = (self.packed_size(from, Packing::ByRows)?, self.packed_size(to, Packing::ByRows)?);
        if from_size != to_size {
            return self.fail(codes::BAD_BIT_CAST, format!("cannot cast the bits of {from_size} bytes to {to_size}"));
        }
        let is_direct = |ty| match self.module.types[ty] {
            TypeKind::Scalar(scalar) | TypeKind::Vector(scalar, _) => scalar != Scalar::Bool,
            _ => false,
        };
        let is_address = |ty| {
            matches!(
                self.module.types[ty],
                TypeKind::Pointer(_) | TypeKind::Scalar(Scalar::U64) | TypeKind::Vector(Scalar::U32, 2)
            )
        };
        if (is_direct(from) && is_direct(to)) || (is_address(from) && is_address(to)) {
            return Ok(self.emit(Op::Bitcast, to, &[value]));
        }
        let words = self.pack(value, Packing::ByRows)?;
        self.unpack(&words, to, Packing::ByRows)
    }

    /// As a bit cast, but the sizes may differ: missing bytes are zero.
    pub(crate) fn reinterpret(&mut self, value: Value, to: Type) -> Lowered<Value> {
        if self.type_of(value) == to {
            return Ok(value);
        }
        let words = self.pack(value, Packing::AsDeclared)?;
        self.unpack(&words, to, Packing::AsDeclared)
    }

    pub(crate) fn packed_size(&mut self, ty: Type, packing: Packing) -> Lowered<u32> {
        Ok(self.slots(ty, packing)?.last().map_or(0, |&(offset, scalar)| offset + scalar.bits() / 8))
    }

    fn slots(&mut self, ty: Type, packing: Packing) -> Lowered<Vec<Slot>> {
        if !self.is_plain_data(ty) {
            return self.fail(codes::BAD_BIT_CAST, "only numbers and pointers can be seen as bytes, not resources");
        }
        if self.layouts.extent(&self.module, ty, NATURAL).size > MAX_BYTES {
            return self.fail(verlan_base::Code::LIMIT, format!("at most {MAX_BYTES} bytes can be cast at once"));
        }
        let mut slots = Vec::new();
        let order = (packing == Packing::AsDeclared).then_some(self.options.layout.matrix_order);
        self.add_slots(ty, 0, order, &mut slots)?;
        Ok(slots)
    }

    /// With no `order`, every matrix lies by rows.
    fn add_slots(&mut self, ty: Type, offset: u32, order: Option<MatrixOrder>, slots: &mut Vec<Slot>) -> Lowered<()> {
        if let (TypeKind::Matrix { scalar, rows, columns }, Some(MatrixOrder::ColumnMajor)) =
            (self.module.types[ty], order)
        {
            let (scalar, rows, columns) = (NATURAL.rules.stored(scalar), u32::from(rows), u32::from(columns));
            let places = (0..rows).flat_map(|row| (0..columns).map(move |column| column * rows + row));
            slots.extend(places.map(|place| (offset + place * scalar.bits() / 8, scalar)));
            return Ok(());
        }
        if matches!(self.module.types[ty], TypeKind::Array(_, Length::Specialized(_))) {
            return self.fail(codes::BAD_BIT_CAST, "an array of a specialised length cannot be seen as bytes");
        }
        let Some(count) = self.module.types.part_count(ty) else {
            slots.push((offset, NATURAL.rules.stored(self.module.types.scalar_of(ty).unwrap_or(Scalar::U64))));
            return Ok(());
        };
        for index in 0..count {
            let (within, order) = match self.module.types[ty] {
                TypeKind::Struct(id) => (
                    self.layouts.of_struct(&self.module, id, NATURAL.rules).offsets[index as usize],
                    order.and(Some(self.module.types.structs[id].fields[index as usize].order)),
                ),
                _ => (index * self.layouts.extent(&self.module, ty, NATURAL).stride, order),
            };
            let part = self.module.types.part(ty, index);
            self.add_slots(part, offset + within, order, slots)?;
        }
        Ok(())
    }

    /// The bytes of a value, as `uint`s.
    pub(crate) fn pack(&mut self, value: Value, packing: Packing) -> Lowered<Vec<Value>> {
        let slots = self.slots(self.type_of(value), packing)?;
        let zero = self.uint(0);
        let mut words = Vec::new();
        for (leaf, (offset, scalar)) in self.leaves_of(&[value])?.into_iter().zip(slots) {
            let leaf = if self.type_of(leaf) == Type::BOOL { self.with_scalar(leaf, scalar) } else { leaf };
            let index = offset as usize / 4;
            words.resize(words.len().max(index + scalar.bits().div_ceil(32) as usize), zero);
            if scalar.bits() == 64 {
                let pair = self.module.types.vector(Scalar::U32, 2);
                let pair = self.same_bits(leaf, pair);
                (words[index], words[index + 1]) = (self.extract(pair, 0), self.extract(pair, 1));
                continue;
            }
            let bits = self.same_bits(leaf, Type::scalar(Scalar::integer(scalar.bits(), false)));
            let (bits, shift) = (self.with_scalar(bits, Scalar::U32), self.uint(offset % 4 * 8));
            let bits = self.emit_binary(BinaryOp::Shl, bits, shift);
            words[index] = self.emit_binary(BinaryOp::BitOr, words[index], bits);
        }
        Ok(words)
    }

    pub(crate) fn unpack(&mut self, words: &[Value], ty: Type, packing: Packing) -> Lowered<Value> {
        let zero = self.uint(0);
        let word = |offset: u32| words.get(offset as usize / 4).copied().unwrap_or(zero);
        let mut leaves = Vec::new();
        for (offset, scalar) in self.slots(ty, packing)? {
            let bits = if scalar.bits() == 64 {
                let pair = self.module.types.vector(Scalar::U32, 2);
                self.emit(Op::Construct, pair, &[word(offset), word(offset + 4)])
            } else {
                let shift = self.uint(offset % 4 * 8);
                let bits = self.emit_binary(BinaryOp::Shr, word(offset), shift);
                self.with_scalar(bits, Scalar::integer(scalar.bits(), false))
            };
            leaves.push(self.same_bits(bits, Type::scalar(scalar)));
        }
        self.gather(ty, &mut leaves.into_iter())
    }

    fn same_bits(&mut self, value: Value, ty: Type) -> Value {
        if self.type_of(value) == ty { value } else { self.emit(Op::Bitcast, ty, &[value]) }
    }
}
