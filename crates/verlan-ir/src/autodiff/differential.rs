//! Zeros and sums of derivatives, and conversions between their values' own types and the source's `Differential`s.

use super::{Derivatives, FieldDerivative};
use crate::{Builder, FunctionId, Module, Op, Space, Type, TypeKind, Value};

/// A function under construction, and what differentiation needs at hand. All its values have their wide types.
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

    pub fn extract(&mut self, whole: Value, index: u32) -> Value {
        self.out.extract(self.module, whole, index)
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        let content = self.out.load(self.module, pointer);
        let ty = self.wide(self.type_of(content));
        self.resize(content, ty)
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        let pointee = self.module.types.as_pointer(self.type_of(pointer)).expect("a pointer").pointee;
        let value = self.resize(value, pointee);
        self.out.store(pointer, value);
    }

    pub fn call(&mut self, callee: FunctionId, arguments: &[Value]) -> Value {
        let result = self.wide(self.module.functions[callee].result);
        self.emit(Op::Call(callee), result, arguments)
    }

    pub fn param_type(&mut self, function: FunctionId, index: usize) -> Type {
        let function = &self.module.functions[function];
        self.wide(function.insts[function.params()[index]].ty)
    }

    /// The type itself, or what it points to if it is that of a parameter passed by reference.
    pub fn content_type(&mut self, ty: Type) -> Type {
        let pointer = self.module.types.as_pointer(ty).filter(|pointer| pointer.space != Space::Device);
        pointer.map_or(ty, |pointer| self.wide(pointer.pointee))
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

    /// A composite, from the index and the type of each part.
    fn build(&mut self, ty: Type, mut part: impl FnMut(&mut Self, u32, Type) -> Value) -> Value {
        let mut parts = Vec::new();
        for index in 0..self.module.types.part_count(ty).unwrap_or(0) {
            let part_type = self.module.types.part(ty, index);
            parts.push(part(self, index, part_type));
        }
        self.emit(Op::Construct, ty, &parts)
    }

    /// Whether `ty`, or a struct at any depth within it, passes a test.
    fn contains(&self, ty: Type, test: &impl Fn(Type) -> bool) -> bool {
        match self.module.types[ty] {
            TypeKind::Array(element, _) => self.module.types.part_count(ty).is_some() && self.contains(element, test),
            TypeKind::Struct(id) => {
                test(ty) || self.module.types.structs[id].fields.iter().any(|field| self.contains(field.ty, test))
            }
            _ => false,
        }
    }

    fn carrier(&mut self, ty: Type, differential: Value) -> Value {
        self.build(ty, |this, index, part| if index == 0 { this.resize(differential, part) } else { this.zero(part) })
    }

    /// The `Differential` in a carrier.
    fn carried(&mut self, carrier: Value) -> Value {
        let differential = self.extract(carrier, 0);
        let ty = self.wide(self.type_of(differential));
        self.resize(differential, ty)
    }

    /// The derivative of a constant.
    pub fn zero(&mut self, ty: Type) -> Value {
        let derivatives = self.derivatives;
        let dzero = |ty| derivatives.zeros.get(derivatives.wide_types.carriers.get(&ty)?).copied();
        match dzero(ty) {
            Some(dzero) => {
                let differential = self.call(dzero, &[]);
                self.carrier(ty, differential)
            }
            None if derivatives.wide_types.is_empty() || !self.contains(ty, &|ty| dzero(ty).is_some()) => {
                self.module.zero(ty).into()
            }
            None => self.build(ty, |this, _, part| this.zero(part)),
        }
    }

    /// The same, for a variable.
    pub fn zero_for(&mut self, pointer: Value) -> Value {
        let ty = self.content_type(self.type_of(pointer));
        self.zero(ty)
    }

    /// The sum of two derivatives, by the `dadd` of each struct that declares one.
    pub fn sum(&mut self, left: Value, right: Value) -> Value {
        let (ty, Derivatives { sums, wide_types, .. }) = (self.type_of(left), self.derivatives);
        let narrow = self.narrow(ty);
        if let Some(&dadd) = sums.get(&narrow) {
            let differential = self.param_type(dadd, 0);
            let operands = [left, right].map(|operand| self.pack(operand, differential));
            let sum = self.call(dadd, &operands);
            return self.unpack(sum, ty);
        }
        if let Some(&dadd) = wide_types.carriers.get(&ty).and_then(|owner| sums.get(owner)) {
            let operands = [left, right].map(|operand| self.carried(operand));
            let sum = self.call(dadd, &operands);
            return self.carrier(ty, sum);
        }
        if sums.is_empty()
            || wide_types.carriers.contains_key(&ty)
            || !self.contains(narrow, &|ty| sums.contains_key(&ty))
        {
            return self.out.sum_of_floats(self.module, left, right);
        }
        self.build(ty, |this, index, _| {
            let (left, right) = (this.extract(left, index), this.extract(right, index));
            this.sum(left, right)
        })
    }

    pub fn pair(&mut self, pair: Type, primal: Value, derivative: Value) -> Value {
        let differential = self.module.types.part(pair, 1);
        let derivative = self.tagged_like(derivative, primal);
        let differential = self.pack(derivative, differential);
        self.emit(Op::Construct, pair, &[primal, differential])
    }

    /// The value in a pair, and its derivative.
    pub fn unpair(&mut self, pair: Value) -> (Value, Value) {
        let (primal, differential) = (self.extract(pair, 0), self.extract(pair, 1));
        (primal, self.unpack(differential, self.type_of(primal)))
    }

    pub fn holds_interface(&mut self, ty: Type) -> bool {
        let (interfaces, narrow) = (&self.derivatives.interfaces, self.narrow(ty));
        !interfaces.is_empty() && self.contains(narrow, &|ty| interfaces.contains_key(&ty))
    }

    /// Makes each interface value within a derivative hold the same type as its primal does.
    pub fn tagged_like(&mut self, derivative: Value, primal: Value) -> Value {
        let ty = self.type_of(derivative);
        if !self.holds_interface(ty) || self.derivatives.wide_types.carriers.contains_key(&ty) {
            return derivative;
        }
        let narrow = self.narrow(ty);
        let tag_field = self.derivatives.interfaces.get(&narrow).map(|interface| interface.tag_field);
        self.build(ty, |this, index, _| {
            let (derivative, primal) = (this.extract(derivative, index), this.extract(primal, index));
            if tag_field == Some(index) { primal } else { this.tagged_like(derivative, primal) }
        })
    }

    /// A derivative as a `Differential`.
    pub fn pack(&mut self, derivative: Value, differential: Type) -> Value {
        let narrow = self.narrow(self.type_of(derivative));
        let whole = self.derivatives.whole_differentials.contains_key(&narrow).then(|| {
            let carrier = self.extract(derivative, self.module.types.part_count(narrow).unwrap_or(0));
            self.carried(carrier)
        });
        let fields = self.derivatives.fields.get(&narrow);
        match whole {
            Some(whole) if self.module.types.as_struct(differential).is_none() => whole,
            _ => self.convert(derivative, differential, |this, target, ty| {
                let position = |fields: &Vec<_>| fields.iter().position(|&it| it == FieldDerivative::At(target));
                match (fields.map_or(Some(target as usize), position), whole) {
                    (Some(source), _) => this.converted_part(derivative, source as u32, ty, Self::pack),
                    (None, Some(whole)) => this.extract(whole, target),
                    (None, None) => this.module.zero(ty).into(),
                }
            }),
        }
    }

    /// A `Differential` as the derivative of a value of type `ty`.
    pub fn unpack(&mut self, differential: Value, ty: Type) -> Value {
        let narrow = self.narrow(ty);
        let fields = self.derivatives.fields.get(&narrow);
        self.convert(differential, ty, |this, target, part| match fields.map(|fields| fields.get(target as usize)) {
            None => this.converted_part(differential, target, part, Self::unpack),
            Some(Some(&FieldDerivative::At(source))) => this.converted_part(differential, source, part, Self::unpack),
            Some(Some(_)) => this.module.zero(part).into(),
            Some(None) => this.carrier(part, differential),
        })
    }

    fn converted_part(
        &mut self,
        whole: Value,
        index: u32,
        to: Type,
        convert: fn(&mut Self, Value, Type) -> Value,
    ) -> Value {
        if self.module.types.part_count(self.type_of(whole)).is_none_or(|count| index >= count) {
            return self.module.zero(to).into();
        }
        let part = self.extract(whole, index);
        convert(self, part, to)
    }

    fn convert(&mut self, value: Value, to: Type, part: impl FnMut(&mut Self, u32, Type) -> Value) -> Value {
        let (from, narrow) = (self.type_of(value), self.narrow(to));
        match (self.module.types[from], self.module.types[to]) {
            _ if from == to && (narrow == to || self.derivatives.interfaces.contains_key(&narrow)) => value,
            (TypeKind::Scalar(_), TypeKind::Scalar(_)) => self.emit(Op::Convert, to, &[value]),
            _ if self.module.types.part_count(to).is_some() => self.build(to, part),
            _ => self.module.zero(to).into(),
        }
    }
}
