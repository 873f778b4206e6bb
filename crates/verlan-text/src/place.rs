//! What pointers point to. An address is not computed where the IR has it, but spelled at each use.

use verlan_base::Scalar;
use verlan_ir::types::{Length, Pointer};
use verlan_ir::{GlobalId, Op, Space, Type, TypeKind, Value};

use crate::dialect::Dialect;
use crate::expr::Expr;
use crate::uses::index_source;
use crate::writer::Writer;

impl<D: Dialect> Writer<'_, D> {
    pub fn pointer_type(&self, pointer: Value) -> Pointer {
        self.module.types.as_pointer(self.type_of(pointer)).expect("a pointer")
    }

    pub fn pointer_to(&self, global: GlobalId) -> Pointer {
        self.module.types.as_pointer(self.module.globals[global].pointer).expect("a global's type is a pointer")
    }

    /// The global that a pointer leads into, or that a resource is loaded from.
    pub fn root_global(&self, value: Value) -> Option<GlobalId> {
        self.module.as_global(root_of(self.function(), value))
    }

    /// For the block of a structured or byte address buffer: its one field, the array.
    pub fn buffer_array(&self, ty: Type) -> Option<Type> {
        match &self.module.types.as_struct(ty).filter(|definition| definition.is_block)?.fields[..] {
            [only] if matches!(self.module.types[only.ty], TypeKind::Array(_, Length::Unbounded)) => Some(only.ty),
            _ => None,
        }
    }

    /// What a pointer points to, or `None` if that takes no room.
    pub fn place(&mut self, pointer: Value) -> Option<Expr> {
        let target = self.pointer_type(pointer);
        match self.function().definition(pointer) {
            Some((op @ (Op::Field(_) | Op::Element), &[parent, ref position @ ..])) => {
                let whole = self.place(parent)?;
                match (D::step(self, &whole, pointer), op) {
                    (Some(part), _) => Some(part),
                    (None, Op::Field(index)) => self.part(&whole, index),
                    (None, _) => Some(self.element(&whole, parent, position[0])),
                }
            }
            Some((op @ (Op::BufferContent | Op::BufferCounter), &[buffer])) => {
                let buffer = self.value(buffer);
                Some(D::content(self, op, buffer, target.pointee))
            }
            _ if target.space == Space::Device => self.has_data(target.pointee).then(|| D::dereference(self, pointer)),
            _ => Some(self.value(pointer)),
        }
    }

    fn element(&mut self, whole: &Expr, parent: Value, position: Value) -> Expr {
        let Pointer { pointee, space, .. } = self.pointer_type(parent);
        let mut index = self.index(position);
        let is_outside = |count: u32| self.module.as_number(position).is_some_and(|it| it.bits >= count.into());
        if self.module.types.part_count(pointee).is_some_and(is_outside) {
            // The languages refuse a constant index that is out of range, even where it is never reached.
            index = self.copy(&index);
        }
        let is_descriptor =
            matches!(space, Space::Handle | Space::Uniform | Space::Storage) && self.module.as_global(parent).is_some();
        if is_descriptor && self.non_uniform.contains(self.body.function(), position) {
            index = D::non_uniform(self, index);
        }
        whole.index(index, self.part_type(whole.ty, 0))
    }

    /// An index into an array, vector or matrix.
    pub fn index(&mut self, index: Value) -> Expr {
        if let Some(number) = self.module.as_number(index) {
            return Expr::literal((number.to_int() as i32).to_string(), Type::I32);
        }
        let value = self.value(index_source(self.module, self.function(), index));
        if matches!(value.ty, Type::I32 | Type::U32) { value } else { self.cast(value, Scalar::I32) }
    }

    /// A pointer as an operand: a device address, or else what it points to.
    pub fn pointer_operand(&mut self, pointer: Value) -> Expr {
        if self.pointer_type(pointer).space == Space::Device {
            return D::address(self, pointer);
        }
        self.place(pointer).unwrap_or_else(|| self.inexpressible("the address of an empty value", Type::VOID))
    }

    pub fn load_place(&mut self, pointer: Value) -> Expr {
        self.place(pointer).unwrap_or_else(|| D::zero(self, self.pointer_type(pointer).pointee))
    }

    pub fn store_place(&mut self, pointer: Value, value: &Expr) {
        if let Some(place) = self.place(pointer) {
            self.effect(place.assignment(value) + ";");
        }
    }

    /// A built-in variable as the type that the shader gave it. For an array, `value` may have the type of its elements.
    pub fn coerce(&mut self, value: Expr, ty: Type) -> Expr {
        match self.module.types[ty] {
            _ if value.ty == ty => value,
            TypeKind::Array(element, _) => {
                let indices = 0..self.module.types.part_count(ty).unwrap_or(0);
                let parts = indices.map(|index| self.coerce(value.index(index, value.ty), element)).collect();
                D::construct(self, ty, parts)
            }
            TypeKind::Scalar(_) | TypeKind::Vector(..) => {
                let (scalar, count) = self.shape(ty);
                let value = self.resize(value, count);
                self.cast(value, scalar)
            }
            _ => Expr { ty, ..value },
        }
    }
}

/// The start of the chain that gives a pointer or a resource.
pub fn root_of(function: &verlan_ir::Function, mut value: Value) -> Value {
    while let Some((Op::Field(_) | Op::Element | Op::Load | Op::NonUniform, operands)) = function.definition(value) {
        value = operands[0];
    }
    value
}
