//! Maths. The IR has each operation for the usual shapes of floats; the other shapes and integers are spelled out.

use verlan_base::{BinaryOp, Scalar};
use verlan_ir::{MathOp, Op, Type, Value};
use verlan_sema::ty::Ty;

use crate::report::Lowered;
use crate::types::Shape;
use crate::{Lowering, codes};

impl Lowering<'_, '_> {
    pub(crate) fn math(&mut self, op: MathOp, values: &[Value], types: &[Ty], result: Ty) -> Lowered<Value> {
        let Some(&first) = types.first().filter(|_| values.len() == operand_count(op)) else {
            return self.malformed_intrinsic(op.name());
        };
        let (shape, result) = (self.numeric_shape(first)?, self.numeric_shape(result)?);
        if shape.has_rows() && needs_vectors(op) {
            return self.fail(codes::BAD_OPERAND, format!("`{}` takes vectors, and this is a matrix", op.name()));
        }
        let ty = self.shape_type(Shape { scalar: shape.scalar, ..result });
        let value = match op {
            MathOp::Any | MathOp::All => self.verdict(op, values[0]),
            MathOp::Dot => self.dot(values[0], values[1])?,
            MathOp::MatrixProduct if types[0] == types[1] && !shape.is_matrix && result == shape => {
                self.binary(BinaryOp::Mul, values[0], values[1])?
            }
            MathOp::MatrixProduct => {
                let right = self.numeric_shape(types[1])?;
                self.product((values[0], shape), (values[1], right), ty)?
            }
            MathOp::Transpose | MathOp::Determinant if !shape.has_rows() => values[0],
            MathOp::Transpose if !shape.scalar.is_float() => {
                let columns = columns(&self.leaves_of(values)?, shape.columns);
                self.gather(ty, &mut columns.into_iter().flatten())?
            }
            MathOp::Transpose | MathOp::Determinant | MathOp::Length | MathOp::Distance => {
                self.emit(Op::Math(op), ty, values)
            }
            MathOp::Abs if !shape.scalar.is_float() && !shape.scalar.is_signed_integer() => values[0],
            MathOp::Sign if !shape.scalar.is_float() && !shape.scalar.is_signed_integer() => {
                self.with_scalar(values[0], Scalar::Bool)
            }
            _ => self.by_rows(values, |this, rows| {
                let ty = this.type_of(rows[0]);
                let is_test = matches!(op, MathOp::IsNan | MathOp::IsInf);
                let ty = if is_test { this.module.types.with_scalar(ty, Scalar::Bool) } else { ty };
                this.emit(Op::Math(op), ty, rows)
            }),
        };
        Ok(self.with_scalar(value, result.scalar))
    }

    /// `any` or `all`.
    fn verdict(&mut self, op: MathOp, operand: Value) -> Value {
        let mut truths = self.with_scalar(operand, Scalar::Bool);
        if self.is_matrix(truths) {
            let combine = if op == MathOp::Any { BinaryOp::BitOr } else { BinaryOp::BitAnd };
            let (matrix, rows) = (truths, self.module.types.part_count(self.type_of(truths)).unwrap_or(0));
            truths = self.extract(matrix, 0);
            for row in 1..rows {
                let row = self.extract(matrix, row);
                truths = self.emit_binary(combine, truths, row);
            }
        }
        if self.type_of(truths) == Type::BOOL { truths } else { self.emit(Op::Math(op), Type::BOOL, &[truths]) }
    }

    fn dot(&mut self, left: Value, right: Value) -> Lowered<Value> {
        let scalar = self.scalar_of(left)?;
        if scalar.is_float() && self.type_of(left) != Type::scalar(scalar) {
            return Ok(self.emit(Op::Math(MathOp::Dot), Type::scalar(scalar), &[left, right]));
        }
        let (left, right) = (self.leaves_of(&[left])?, self.leaves_of(&[right])?);
        self.sum_of_products(&left, &right)
    }

    fn sum_of_products(&mut self, left: &[Value], right: &[Value]) -> Lowered<Value> {
        let mut sum = self.binary(BinaryOp::Mul, left[0], right[0])?;
        for (&left, &right) in left.iter().zip(right).skip(1) {
            let product = self.binary(BinaryOp::Mul, left, right)?;
            sum = self.binary(BinaryOp::Add, sum, product)?;
        }
        Ok(sum)
    }

    fn product(&mut self, left: (Value, Shape), right: (Value, Shape), ty: Type) -> Lowered<Value> {
        let ((left, left_shape), (right, right_shape)) = (left, right);
        // A vector is a row on the left and a column on the right.
        let right_columns = if right_shape.is_matrix { right_shape.columns } else { 1 };
        if left_shape.columns * right_columns != right_shape.count() {
            return self.malformed_intrinsic("mul");
        }
        if left_shape.rows == 1 && right_columns == 1 {
            return self.dot(left, right);
        }
        if left_shape.scalar.is_float() && left_shape.columns > 1 {
            return Ok(self.emit(Op::Math(MathOp::MatrixProduct), ty, &[left, right]));
        }
        let (left, right) = (self.leaves_of(&[left])?, self.leaves_of(&[right])?);
        let columns = columns(&right, right_columns);
        let mut elements = Vec::new();
        for row in left.chunks(left_shape.columns.into()) {
            for column in &columns {
                elements.push(self.sum_of_products(row, column)?);
            }
        }
        self.gather(ty, &mut elements.into_iter())
    }
}

/// The columns of a matrix whose elements are given in row order.
fn columns(elements: &[Value], count: u8) -> Vec<Vec<Value>> {
    (0..count.into()).map(|column| elements.iter().skip(column).step_by(count.into()).copied().collect()).collect()
}

fn needs_vectors(op: MathOp) -> bool {
    use MathOp::*;
    matches!(op, Dot | Length | Distance | Normalize | Reflect | Refract)
}

fn operand_count(op: MathOp) -> usize {
    use MathOp::*;
    match op {
        Clamp | Fma | Lerp | SmoothStep | Refract => 3,
        Min | Max | Pow | Atan2 | Step | Dot | Distance | Cross | Reflect | MatrixProduct => 2,
        _ => 1,
    }
}
