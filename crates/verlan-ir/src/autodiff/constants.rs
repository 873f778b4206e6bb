//! Marks what has no derivative, before inlining and promotion hide where it was.
//!
//! The mark is `Detach` where the source says so, and `Lose` where it only follows from a type.

use super::{Derivatives, FieldDerivative, Marker, Pairing, Treatment};
use crate::{Builder, Function, FunctionId, Inst, Module, Op, Type, Value};

struct Constants<'a> {
    derivatives: &'a Derivatives,
    treatment: Option<&'a Treatment>,
}

pub(super) fn mark(module: &mut Module, derivatives: &Derivatives, id: FunctionId, treatment: Option<&Treatment>) {
    let constants = Constants { derivatives, treatment };
    module.rewrite(id, &mut |module, out, inst, operands| constants.mark(module, out, inst, operands));
}

impl Constants<'_> {
    fn mark(&self, module: &mut Module, out: &mut Builder, inst: Inst, operands: &mut [Value]) -> Option<Value> {
        let data = out.function.insts[inst];
        let marker = match data.op {
            Op::Extract(field) => self.of_field(out.type_of(module, operands[0]), field),
            Op::Load | Op::Store => self.of_place(module, &out.function, operands[0]),
            Op::Return => {
                self.treatment.filter(|it| !it.has_differentiable_result).map(|it| marker_for(it.has_excluded_result))
            }
            _ => None,
        };
        let is_read = matches!(data.op, Op::Extract(_) | Op::Load);
        let last = operands.len().wrapping_sub(1);
        for (position, operand) in operands.iter_mut().enumerate() {
            let own = marker.filter(|_| !is_read && position == last);
            if let Some(marker) = stronger(self.of_param(&out.function, *operand), own) {
                *operand = marked(module, out, marker, *operand);
            }
        }
        marker.filter(|_| is_read).map(|marker| {
            let value = out.emit(module, data.op, data.ty, operands);
            marked(module, out, marker, value)
        })
    }

    fn of_field(&self, ty: Type, field: u32) -> Option<Marker> {
        Marker::for_field(self.derivatives.fields.get(&ty)?[field as usize])
    }

    fn of_param(&self, function: &Function, value: Value) -> Option<Marker> {
        let mut params = function.params().iter().zip(&self.treatment?.params);
        let (_, param) = params.find(|&(&inst, param)| value == inst.into() && param.pairing == Pairing::None)?;
        Some(marker_for(param.is_excluded))
    }

    fn of_place(&self, module: &Module, function: &Function, mut pointer: Value) -> Option<Marker> {
        let mut marker = None;
        while let Some((op @ (Op::Field(_) | Op::Element), operands)) = function.definition(pointer) {
            pointer = operands[0];
            if let (Op::Field(field), Some(whole)) = (op, module.types.as_pointer(module.type_of(function, pointer))) {
                marker = stronger(marker, self.of_field(whole.pointee, field));
            }
        }
        stronger(marker, self.of_param(function, pointer))
    }
}

impl Marker {
    /// The mark for what goes into or comes out of a field, if that is a constant.
    pub fn for_field(field: FieldDerivative) -> Option<Marker> {
        (!matches!(field, FieldDerivative::At(_))).then(|| marker_for(field == FieldDerivative::Excluded))
    }
}

fn marker_for(is_excluded: bool) -> Marker {
    if is_excluded { Marker::Detach } else { Marker::Lose }
}

fn stronger(first: Option<Marker>, second: Option<Marker>) -> Option<Marker> {
    if second == Some(Marker::Detach) { second } else { first.or(second) }
}

fn marked(module: &mut Module, out: &mut Builder, marker: Marker, value: Value) -> Value {
    let ty = out.type_of(module, value);
    // An address keeps its identity, since what is read and written through it is marked.
    if module.types.as_pointer(ty).is_some() { value } else { out.emit(module, Op::Derivative(marker), ty, &[value]) }
}
