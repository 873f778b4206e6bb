//! Conversions, and values built from parts or leaves.

use std::rc::Rc;

use verlan_base::{Code, Scalar};
use verlan_ir::function::Hint;
use verlan_ir::{Op, Space, Type, TypeKind, Value};
use verlan_sema::tree::{Expr, ExprKind};
use verlan_sema::ty::{Flavor, Ty, TyKind};

use crate::place::{Access, Place};
use crate::report::Lowered;
use crate::types::Shape;
use crate::{Lowering, codes};

/// How many scalars a value may be taken apart into or built from.
const MAX_LEAVES: usize = 1 << 20;

impl<'a> Lowering<'a, '_> {
    pub(crate) fn conversion(&mut self, inner: &'a Expr<'a>, to: Ty, access: Access) -> Lowered<Place<'a>> {
        if let Some(value) = self.literal_conversion(inner, to)? {
            return Ok(Place::Value(value));
        }
        let (from, to) = (self.concrete(inner.ty), self.concrete(to));
        let place = self.place(inner, access)?;
        self.converted(place, from, to, access)
    }

    /// Converts a literal, or a choice of them, without first narrowing it.
    fn literal_conversion(&mut self, literal: &'a Expr<'a>, to: Ty) -> Lowered<Option<Value>> {
        let concrete = self.concrete(to);
        if !matches!(self.checker.kind(literal.ty), TyKind::Scalar(_, Flavor::Literal))
            || self.shape(concrete)?.is_none()
        {
            return Ok(None);
        }
        let side = |this: &mut Self, side| this.conversion(side, to, Access::Read).and_then(|side| this.read(&side));
        match literal.kind {
            ExprKind::Number(number) => self.number(number, to).map(Some),
            ExprKind::Conditional { condition, then, otherwise } => {
                let condition = self.condition(condition)?;
                let fill = |this: &mut Self, holds| side(this, if holds { then } else { otherwise }).map(Some);
                self.branch(condition, Hint::None, fill).map(Some)
            }
            ExprKind::Select { condition, then, otherwise } => {
                let (condition, then, otherwise) = (self.value(condition)?, side(self, then)?, side(self, otherwise)?);
                self.select(condition, then, otherwise).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// A place seen as another type.
    pub(crate) fn converted(&mut self, place: Place<'a>, from: Ty, to: Ty, access: Access) -> Lowered<Place<'a>> {
        if from == to {
            return Ok(place);
        }
        match place {
            Place::Held { value, held, .. } => self.converted(Place::Value(value), held, to, access),
            Place::Value(value) if self.is_existential(to) && !self.is_existential(from) => {
                Ok(Place::Held { value, held: from, interface: to })
            }
            Place::Value(value) => self.convert(value, from, to).map(Place::Value),
            _ if access == Access::Read => {
                let value = self.read(&place)?;
                self.converted(Place::Value(value), from, to, access)
            }
            _ if self.lower_type(from)? == self.lower_type(to)? => Ok(place),
            _ => Ok(Place::Converted { inner: Rc::new(place), from, to }),
        }
    }

    pub(crate) fn convert(&mut self, value: Value, from: Ty, to: Ty) -> Lowered<Value> {
        if from == to {
            return Ok(value);
        }
        if to == Ty::VOID {
            return Ok(self.nothing());
        }
        if let (Some(from), Some(to)) = (self.shape(from)?, self.shape(to)?) {
            return self.reshape(value, from, to);
        }
        if self.is_existential(from) || self.is_existential(to) {
            return self.convert_interface_value(value, from, to);
        }
        let ty = self.lower_type(to)?;
        if ty == self.type_of(value) {
            return Ok(value);
        }
        if self.as_pointer(value).is_some() || self.module.types.as_pointer(ty).is_some() {
            return self.convert_pointer(value, ty);
        }
        match (self.part_types(from), self.part_types(to)) {
            (Some(from), Some(to)) if from.len() == to.len() && self.are_alike(&from, &to)? => {
                let mut parts = Vec::with_capacity(to.len());
                for (index, (from, to)) in (0..).zip(from.into_iter().zip(to)) {
                    let part = self.extract(value, index);
                    parts.push(self.convert(part, from, to)?);
                }
                Ok(self.emit(Op::Construct, ty, &parts))
            }
            _ => self.flatten(&[value], ty),
        }
    }

    /// The types of the fields or elements of a struct, tuple or array.
    fn part_types(&mut self, ty: Ty) -> Option<Vec<Ty>> {
        match self.checker.kind(ty) {
            TyKind::Struct(_) if self.marker_of(ty).is_none() => {
                Some(self.checker.fields(ty).iter().map(|field| field.ty).collect())
            }
            TyKind::Tuple(parts) | TyKind::Pack(parts) => Some(parts.to_vec()),
            TyKind::Array(element, Some(length)) => match self.checker.kind(length) {
                TyKind::Int(length) if length as usize <= MAX_LEAVES => Some(vec![element; length as usize]),
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether converting part by part agrees with converting leaf by leaf.
    fn are_alike(&mut self, from: &[Ty], to: &[Ty]) -> Lowered<bool> {
        for (&from, &to) in from.iter().zip(to) {
            let (lowered_from, lowered_to) = (self.lower_type(from)?, self.lower_type(to)?);
            let counts = (self.module.types.part_count(lowered_from), self.module.types.part_count(lowered_to));
            let is_dynamic = self.is_existential(from) || self.is_existential(to);
            if !is_dynamic && (counts.0 != counts.1 || self.leaf_count(lowered_from) != self.leaf_count(lowered_to)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// `None` if it depends on what an interface value holds. Counting stops once it is past the limit.
    fn leaf_count(&self, ty: Type) -> Option<u64> {
        match self.module.types[ty] {
            _ if self.existentials.is_undefined(ty) => None,
            TypeKind::Matrix { rows, columns, .. } => Some((rows * columns).into()),
            TypeKind::Array(element, _) => {
                Some(self.leaf_count(element)?.saturating_mul(self.module.types.part_count(ty)?.into()))
            }
            TypeKind::Struct(id) => self.module.types.structs[id].fields.iter().try_fold(0u64, |sum, field| {
                if sum > MAX_LEAVES as u64 { Some(sum) } else { Some(sum.saturating_add(self.leaf_count(field.ty)?)) }
            }),
            _ => Some(self.module.types.part_count(ty).unwrap_or(1).into()),
        }
    }

    fn reshape(&mut self, value: Value, from: Shape, to: Shape) -> Lowered<Value> {
        let kept_type = self.shape_type(Shape { scalar: from.scalar, ..to });
        let kept = if from.count() == 1 {
            let (scalar, ty) = (self.with_scalar(value, to.scalar), self.shape_type(to));
            return Ok(self.frame.builder.splat(&mut self.module, ty, scalar));
        } else if kept_type == self.type_of(value) {
            value
        } else if !from.has_rows() && !to.has_rows() && (2..from.count()).contains(&to.count()) {
            self.emit(Op::Shuffle(std::array::from_fn(|index| index as u8 % to.count())), kept_type, &[value, value])
        } else if from.is_matrix && to.is_matrix && to.rows <= from.rows && to.columns <= from.columns {
            let leaves = self.leaves_of(&[value])?;
            let rows = leaves.chunks(from.columns.into()).flat_map(|row| &row[..to.columns.into()]);
            self.gather(kept_type, &mut rows.copied())?
        } else {
            self.flatten(&[value], kept_type)?
        };
        Ok(self.with_scalar(kept, to.scalar))
    }

    fn convert_pointer(&mut self, value: Value, ty: Type) -> Lowered<Value> {
        let is_data = |ty| match self.module.types[ty] {
            TypeKind::Pointer(pointer) => pointer.space == Space::Device,
            kind => matches!(kind, TypeKind::Scalar(_) | TypeKind::Vector(Scalar::U32, 2)),
        };
        if !is_data(ty) || !is_data(self.type_of(value)) {
            let pointees = (self.as_pointer(value), self.module.types.as_pointer(ty));
            return match pointees {
                (Some(from), Some(to)) if from.pointee == to.pointee => Ok(value),
                _ => self.fail(Code::UNSUPPORTED, "only a pointer to device memory can be cast"),
            };
        }
        if let TypeKind::Scalar(scalar) = self.module.types[ty] {
            let bits = self.address_bits(value);
            return Ok(self.with_scalar(bits, scalar));
        }
        let is_scalar = matches!(self.module.types[self.type_of(value)], TypeKind::Scalar(_));
        let value = if is_scalar { self.with_scalar(value, Scalar::U64) } else { value };
        Ok(self.emit(Op::Bitcast, ty, &[value]))
    }

    /// A value in the IR type that its source type lowers to. Only pointers and buffers can have another: they know
    /// their memory.
    pub(crate) fn as_type(&mut self, value: Value, ty: Type) -> Lowered<Value> {
        match (self.as_pointer(value), self.module.types.as_pointer(ty)) {
            (Some(from), Some(to)) if from == to => Ok(value),
            (Some(from), Some(to)) if from.space == Space::Device && to.space == Space::Device => {
                Ok(self.emit(Op::Bitcast, ty, &[value]))
            }
            (Some(_), Some(_)) => self.fail(Code::UNSUPPORTED, "only a pointer to device memory can be stored"),
            _ if let (TypeKind::Buffer(from), TypeKind::Buffer(to)) =
                (self.module.types[self.type_of(value)], self.module.types[ty])
                && from.order != to.order =>
            {
                self.fail(codes::BAD_OPERAND, "these buffers differ in the order of their matrices")
            }
            _ => Ok(value),
        }
    }

    /// One operand for each part, but that the last element of an array is repeated.
    pub(crate) fn aggregate(&mut self, ty: Type, mut parts: Vec<Value>) -> Lowered<Value> {
        match (self.module.types.part_count(ty), &parts[..]) {
            (_, &[only]) if self.type_of(only) == ty => Ok(only),
            (_, []) => Ok(self.zero(ty)),
            (Some(count), &[.., last]) if count as usize <= MAX_LEAVES => {
                parts.resize(count as usize, last);
                for (index, part) in (0..).zip(&mut parts) {
                    let part_type = self.module.types.part(ty, index);
                    *part = self.as_type(*part, part_type)?;
                }
                Ok(self.emit(Op::Construct, ty, &parts))
            }
            _ if parts.iter().all(|&part| self.is_zero(part)) => Ok(self.zero(ty)),
            _ => self.too_many_leaves(),
        }
    }

    pub(crate) fn is_zero(&mut self, value: Value) -> bool {
        value == self.module.zero(self.type_of(value)).into()
    }

    pub(crate) fn flatten(&mut self, operands: &[Value], ty: Type) -> Lowered<Value> {
        match self.leaves_of(operands)?[..] {
            [only] if self.is_zero(only) => Ok(self.zero(ty)),
            _ if self.leaf_count(ty).is_some_and(|count| count > MAX_LEAVES as u64) => self.too_many_leaves(),
            [only] => self.gather(ty, &mut std::iter::repeat(only)),
            ref leaves => self.gather(ty, &mut leaves.iter().copied()),
        }
    }

    /// The scalars, resources and pointers in these values, in order.
    pub(crate) fn leaves_of(&mut self, values: &[Value]) -> Lowered<Vec<Value>> {
        let mut leaves = Vec::new();
        let mut pending: Vec<Value> = values.iter().rev().copied().collect();
        while let Some(value) = pending.pop() {
            match self.known_part_count(self.type_of(value)) {
                Some(count) if leaves.len() + count as usize > MAX_LEAVES => return self.too_many_leaves(),
                Some(count) => {
                    let first = pending.len();
                    pending.extend((0..count).map(|index| self.extract(value, index)));
                    pending[first..].reverse();
                }
                None => leaves.push(value),
            }
        }
        Ok(leaves)
    }

    fn known_part_count(&self, ty: Type) -> Option<u32> {
        self.module.types.part_count(ty).filter(|_| !self.existentials.is_undefined(ty))
    }

    /// Builds a value from the next leaves, converting each.
    pub(crate) fn gather(&mut self, ty: Type, leaves: &mut dyn Iterator<Item = Value>) -> Lowered<Value> {
        if let Some(count) = self.known_part_count(ty) {
            let mut parts = Vec::with_capacity(count as usize);
            for index in 0..count {
                let part = self.module.types.part(ty, index);
                parts.push(self.gather(part, leaves)?);
            }
            return Ok(self.emit(Op::Construct, ty, &parts));
        }
        let Some(leaf) = leaves.next() else { return self.fail(codes::BAD_OPERAND, "too few values to fill this") };
        match (self.module.types[self.type_of(leaf)], self.module.types[ty]) {
            (from, to) if from == to => Ok(leaf),
            (TypeKind::Scalar(_), TypeKind::Scalar(scalar)) => Ok(self.with_scalar(leaf, scalar)),
            (TypeKind::Pointer(_), _) | (_, TypeKind::Pointer(_)) => self.convert_pointer(leaf, ty),
            _ if self.is_zero(leaf) => Ok(self.zero(ty)),
            _ => self.fail(codes::BAD_OPERAND, "a resource cannot be converted to or from another type"),
        }
    }

    fn too_many_leaves<T>(&self) -> Lowered<T> {
        self.fail(Code::LIMIT, format!("a value built from elements must have a fixed number, at most {MAX_LEAVES}"))
    }
}
