//! Converts between a derivative in its value's own type and the source's `Differential`.

use super::Derivatives;
use crate::{Builder, Module, Op, Type, TypeKind, Value};

/// A function under construction, and what differentiation needs at hand.
pub(super) struct Emitter<'a> {
    pub module: &'a mut Module,
    pub out: &'a mut Builder,
    pub derivatives: &'a Derivatives,
}

impl Emitter<'_> {
    pub fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.out.emit(self.module, op, ty, operands)
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.out.type_of(self.module, value)
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        self.module.zero(ty).into()
    }

    pub fn extract(&mut self, whole: Value, index: u32) -> Value {
        self.out.extract(self.module, whole, index)
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.out.load(self.module, pointer)
    }

    /// The type itself, or what it points to if it is that of a parameter passed by reference.
    pub fn content_type(&self, ty: Type) -> Type {
        self.module
            .types
            .as_pointer(ty)
            .filter(|pointer| pointer.space != crate::Space::Device)
            .map_or(ty, |pointer| pointer.pointee)
    }

    /// The value of an argument, however it is passed.
    pub fn content(&mut self, argument: Value) -> Value {
        let ty = self.type_of(argument);
        if self.content_type(ty) == ty { argument } else { self.load(argument) }
    }

    /// `value` as an argument for a parameter of type `ty`: itself, or the address of a copy.
    pub fn pass(&mut self, value: Value, ty: Type) -> Value {
        if self.type_of(value) == ty {
            return value;
        }
        let copy = self.out.local(self.module, self.type_of(value));
        self.out.store(copy, value);
        copy
    }

    pub fn pair(&mut self, pair: Type, primal: Value, derivative: Value) -> Value {
        let differential = self.module.types.part(pair, 1);
        let differential = self.pack(derivative, differential);
        self.emit(Op::Construct, pair, &[primal, differential])
    }

    /// The value in a pair, and its derivative.
    pub fn unpair(&mut self, pair: Value) -> (Value, Value) {
        let (primal, differential) = (self.extract(pair, 0), self.extract(pair, 1));
        (primal, self.unpack(differential, self.type_of(primal)))
    }

    /// A derivative as a `Differential`.
    pub fn pack(&mut self, derivative: Value, differential: Type) -> Value {
        let ty = self.type_of(derivative);
        let fields = self.derivatives.fields.get(&ty);
        self.convert(derivative, differential, Self::pack, |target| match fields {
            Some(fields) => fields.iter().position(|&field| field == Some(target)).map(|index| index as u32),
            None => Some(target),
        })
    }

    /// A `Differential` as the derivative of a value of type `ty`.
    pub fn unpack(&mut self, differential: Value, ty: Type) -> Value {
        let fields = self.derivatives.fields.get(&ty);
        self.convert(differential, ty, Self::unpack, |target| {
            fields.map_or(Some(target), |fields| fields[target as usize])
        })
    }

    /// `source_of` gives the part of `value` that each part of the result comes from.
    fn convert(
        &mut self,
        value: Value,
        to: Type,
        convert_part: fn(&mut Self, Value, Type) -> Value,
        source_of: impl Fn(u32) -> Option<u32>,
    ) -> Value {
        let from = self.type_of(value);
        if from == to {
            return value;
        }
        let types = &self.module.types;
        match (types.part_count(from), types.part_count(to), types[from], types[to]) {
            (_, _, TypeKind::Scalar(_), TypeKind::Scalar(_)) => self.emit(Op::Convert, to, &[value]),
            (Some(available), Some(count), ..) => {
                let part = |target| {
                    let ty = self.module.types.part(to, target);
                    let Some(source) = source_of(target).filter(|&source| source < available) else {
                        return self.zero(ty);
                    };
                    let part = self.extract(value, source);
                    convert_part(self, part, ty)
                };
                let parts: Vec<Value> = (0..count).map(part).collect();
                self.emit(Op::Construct, to, &parts)
            }
            _ => self.zero(to),
        }
    }
}
