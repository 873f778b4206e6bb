//! What differentiation must know of each struct, and the `dzero` and `dadd` of those that declare none.

use verlan_ir::autodiff::{FieldDerivative, Marker};
use verlan_ir::{FunctionId, Op, Type, Value};
use verlan_sema::ty::{Ty, TyKind};

use crate::Lowering;
use crate::report::Lowered;

impl Lowering<'_, '_> {
    pub(super) fn describe_type(&mut self, ty: Ty, lowered: Type) -> Lowered<()> {
        let count = self.module.types.as_struct(lowered).map(|definition| definition.fields.len());
        let Some(fields) = self.checker.derivative_fields(ty).filter(|fields| Some(fields.len()) == count) else {
            return Ok(());
        };
        let whole = self.checker.whole_differential(ty, &fields).map(|whole| self.lower_type(whole)).transpose()?;
        let (zero, sum) = (self.own_operation(ty, "dzero")?, self.own_operation(ty, "dadd")?);
        let derivatives = &mut self.differentiation.derivatives;
        derivatives.fields.insert(lowered, fields);
        derivatives.whole_differentials.extend(whole.map(|whole| (lowered, whole)));
        derivatives.zeros.extend(zero.map(|zero| (lowered, zero)));
        derivatives.sums.extend(sum.map(|sum| (lowered, sum)));
        Ok(())
    }

    fn own_operation(&mut self, ty: Ty, name: &str) -> Lowered<Option<FunctionId>> {
        if self.checker.declares_own(ty, name) { self.library_instance(&format!("__{name}"), ty) } else { Ok(None) }
    }

    /// The zero of `primal`'s `Differential`, or with two operands their sum.
    pub(super) fn zero_or_sum(&mut self, primal: Ty, differential: Type, operands: &[Value]) -> Lowered<Value> {
        match self.own_operation(primal, if operands.is_empty() { "dzero" } else { "dadd" })? {
            Some(own) => Ok(self.call_helper(own, operands)),
            None => self.field_by_field(primal, differential, operands),
        }
    }

    /// The same, for a type that does not declare how.
    pub(super) fn field_by_field(&mut self, primal: Ty, differential: Type, operands: &[Value]) -> Lowered<Value> {
        let count = self.module.types.part_count(differential).unwrap_or(0);
        let mut sources = vec![Ty::VOID; count as usize];
        match (self.checker.kind(primal), self.checker.derivative_fields(primal), operands) {
            (TyKind::Array(element, _), ..) if self.module.types.scalar_of(differential).is_none() => {
                sources.fill(element)
            }
            (_, Some(targets), _) if count > 0 => {
                for (field, target) in self.checker.fields(primal).iter().zip(targets) {
                    if let FieldDerivative::At(target) = target {
                        sources[target as usize] = field.ty;
                    }
                }
            }
            (_, _, &[left, right]) => return Ok(self.frame.builder.sum_of_floats(&mut self.module, left, right)),
            _ => return Ok(self.zero(differential)),
        }
        let mut parts = Vec::new();
        for (index, source) in (0..).zip(sources) {
            let ty = self.module.types.part(differential, index);
            let operands: Vec<Value> = operands.iter().map(|&operand| self.extract(operand, index)).collect();
            parts.push(self.zero_or_sum(source, ty, &operands)?);
        }
        Ok(self.emit(Op::Construct, differential, &parts))
    }

    /// In a differentiable function, a value that a list puts in a field with no derivative must stop having one there:
    /// a later read of the field may fold away.
    pub(crate) fn mark_constant_fields(&mut self, ty: Ty, parts: &mut [Value]) {
        if !self
            .frame
            .builder
            .function
            .annotations
            .0
            .iter()
            .any(|it| verlan_sema::autodiff::is_about_derivatives(it.attr))
        {
            return;
        }
        let ty = self.concrete(ty);
        let fields = self.checker.derivative_fields(ty).filter(|fields| fields.len() == parts.len());
        for (part, field) in parts.iter_mut().zip(fields.into_iter().flatten()) {
            if let Some(marker) = Marker::for_field(field).filter(|_| part.as_constant().is_none()) {
                *part = self.emit(Op::Derivative(marker), self.type_of(*part), &[*part]);
            }
        }
    }
}
