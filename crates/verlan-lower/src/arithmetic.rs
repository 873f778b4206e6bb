//! Operators. The IR computes on scalars and vectors, so a matrix goes by rows.

use smallvec::SmallVec;
use verlan_base::options::Convention;
use verlan_base::{BinaryOp, Scalar, UnaryOp};
use verlan_ir::function::Hint;
use verlan_ir::{Op, Space, Type, TypeKind, Value};

use crate::report::Lowered;
use crate::{Lowering, codes};

impl Lowering<'_, '_> {
    pub(crate) fn scalar_of(&self, value: Value) -> Lowered<Scalar> {
        match self.module.types.scalar_of(self.type_of(value)) {
            Some(scalar) => Ok(scalar),
            None => self.fail(codes::BAD_OPERAND, "this needs a scalar, a vector or a matrix"),
        }
    }

    /// Applies `op` to the operands, or if the first is a matrix, to each row of those that are.
    pub(crate) fn by_rows(&mut self, operands: &[Value], mut op: impl FnMut(&mut Self, &[Value]) -> Value) -> Value {
        let ty = self.type_of(operands[0]);
        let TypeKind::Matrix { rows, scalar, .. } = self.module.types[ty] else { return op(self, operands) };
        let mut results = SmallVec::<[Value; 4]>::new();
        for row in 0..rows.into() {
            let row_of = |&operand| if self.is_matrix(operand) { self.extract(operand, row) } else { operand };
            let operands: SmallVec<[Value; 3]> = operands.iter().map(row_of).collect();
            results.push(op(self, &operands));
        }
        let scalar = self.module.types.scalar_of(self.type_of(results[0])).unwrap_or(scalar);
        let ty = self.module.types.with_scalar(ty, scalar);
        self.emit(Op::Construct, ty, &results)
    }

    pub(crate) fn is_matrix(&self, value: Value) -> bool {
        matches!(self.module.types[self.type_of(value)], TypeKind::Matrix { .. })
    }

    /// A scalar, vector or matrix with another element type.
    pub(crate) fn with_scalar(&mut self, value: Value, scalar: Scalar) -> Value {
        if self.module.types.scalar_of(self.type_of(value)) == Some(scalar) {
            return value;
        }
        self.by_rows(&[value], |this, row| this.frame.builder.convert(&mut this.module, row[0], scalar))
    }

    pub(crate) fn unary(&mut self, op: UnaryOp, operand: Value) -> Lowered<Value> {
        let scalar = self.scalar_of(operand)?;
        let (op, operand) = match op {
            UnaryOp::Negate if scalar == Scalar::Bool => return Ok(operand),
            UnaryOp::BitNot if scalar.is_float() => return self.fail(codes::BAD_OPERAND, "`~` needs an integer"),
            UnaryOp::BitNot if scalar == Scalar::Bool => (UnaryOp::Not, operand),
            UnaryOp::Not => (op, self.with_scalar(operand, Scalar::Bool)),
            _ => (op, operand),
        };
        Ok(self.by_rows(&[operand], |this, row| this.emit(Op::Unary(op), this.type_of(row[0]), row)))
    }

    pub(crate) fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Lowered<Value> {
        if matches!(op, BinaryOp::Eq | BinaryOp::Ne)
            && self.as_pointer(left).is_some_and(|pointer| pointer.space != Space::Device)
        {
            return self.fail(codes::BAD_OPERAND, "only pointers to device memory can be compared");
        }
        let (left, right) = (self.address_bits(left), self.address_bits(right));
        let (scalar, right_scalar) = (self.scalar_of(left)?, self.scalar_of(right)?);
        if (op.is_bitwise() || op.is_shift()) && (scalar.is_float() || right_scalar.is_float()) {
            return self.fail(codes::BAD_OPERAND, format!("`{}` needs integers", op.symbol()));
        }
        if scalar == Scalar::Bool && !op.is_bitwise() && !matches!(op, BinaryOp::Eq | BinaryOp::Ne) {
            let (left, right) = (self.with_scalar(left, Scalar::I32), self.with_scalar(right, Scalar::I32));
            return self.binary(op, left, right).map(|result| self.with_scalar(result, Scalar::Bool));
        }
        // slangc folds a constant shift as arithmetic would have it, without masking the count.
        if op.is_shift()
            && self.options.convention == Convention::Slangc
            && let (Some(value), Some(count)) = (self.module.as_number(left), self.module.as_number(right))
            && count.to_int() >= scalar.bits().into()
        {
            return Ok(self.int(scalar, if op == BinaryOp::Shr && value.to_int() < 0 { -1 } else { 0 }));
        }
        let right = if right_scalar == Scalar::Bool { self.with_scalar(right, scalar) } else { right };
        Ok(self.by_rows(&[left, right], |this, rows| this.emit_binary(op, rows[0], rows[1])))
    }

    /// A device pointer as an integer; any other value as it is.
    pub(crate) fn address_bits(&mut self, value: Value) -> Value {
        match self.as_pointer(value) {
            Some(_) if self.is_zero(value) => self.int(Scalar::U64, 0),
            Some(pointer) if pointer.space == Space::Device => {
                self.emit(Op::Bitcast, Type::scalar(Scalar::U64), &[value])
            }
            _ => value,
        }
    }

    pub(crate) fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Lowered<Value> {
        self.scalar_of(condition)?;
        let condition = self.with_scalar(condition, Scalar::Bool);
        if self.module.types.scalar_of(self.type_of(then)).is_none() {
            if self.type_of(condition) != Type::BOOL {
                return self.fail(codes::BAD_OPERAND, "a condition that chooses between these must be a scalar");
            }
            return self.branch(condition, Hint::None, |_, holds| Ok(Some(if holds { then } else { otherwise })));
        }
        Ok(self.by_rows(&[then, otherwise, condition], |this, rows| {
            this.emit(Op::Select, this.type_of(rows[0]), &[rows[2], rows[0], rows[1]])
        }))
    }
}
