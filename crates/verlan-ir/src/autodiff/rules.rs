//! The derivatives of arithmetic. Those of the maths functions are in the core library.

use verlan_base::{BinaryOp, UnaryOp};

use super::differential::Emitter;
use crate::{Builder, MathOp, Module, Op, Type, TypeKind, Value};

/// Linear in each of two operands, and not element by element.
pub(super) fn is_product(op: Op) -> bool {
    matches!(op, Op::Math(MathOp::Dot | MathOp::Cross | MathOp::MatrixProduct))
}

/// The operands that [`Emitter::times_partial`] reads.
pub(super) fn operands_read(op: Op, position: usize, count: usize) -> std::ops::Range<usize> {
    match (op, position) {
        (Op::Unary(_) | Op::Binary(BinaryOp::Add | BinaryOp::Sub), _) | (Op::Binary(BinaryOp::Rem), 0) => 0..0,
        (Op::Binary(BinaryOp::Mul), 1) => 0..1,
        (Op::Binary(BinaryOp::Mul | BinaryOp::Div), 0) => 1..2,
        _ => 0..count,
    }
}

impl Emitter<'_> {
    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.out.binary(self.module, op, left, right)
    }

    /// For an operation that works element by element: `d` times its partial derivative by one operand, unless that is
    /// zero. It serves both directions.
    pub fn times_partial(&mut self, op: Op, operands: &[Value], position: usize, d: Value) -> Option<Value> {
        let ty = self.type_of(d);
        let negated = |emitter: &mut Self, value| emitter.emit(Op::Unary(UnaryOp::Negate), ty, &[value]);
        Some(match (op, position) {
            (Op::Binary(BinaryOp::Add), _) | (Op::Binary(BinaryOp::Sub | BinaryOp::Rem), 0) => d,
            (Op::Unary(_) | Op::Binary(BinaryOp::Sub), _) => negated(self, d),
            (Op::Binary(BinaryOp::Mul), _) => self.binary(BinaryOp::Mul, d, operands[1 - position]),
            (Op::Binary(BinaryOp::Div), 0) => self.binary(BinaryOp::Div, d, operands[1]),
            (Op::Binary(op @ (BinaryOp::Div | BinaryOp::Rem)), _) => {
                let quotient = self.binary(BinaryOp::Div, operands[0], operands[1]);
                let (left, right) = match op {
                    BinaryOp::Div => (self.binary(BinaryOp::Div, d, operands[1]), quotient),
                    _ => (d, self.emit(Op::Math(MathOp::Trunc), ty, &[quotient])),
                };
                let product = self.binary(BinaryOp::Mul, left, right);
                negated(self, product)
            }
            (Op::Math(op), _) => {
                let partial = *self.derivatives.partials.get(&(op, position, ty))?;
                self.emit(Op::Call(partial), ty, &[operands, &[d]].concat())
            }
            _ => return None,
        })
    }

    /// What the adjoint `d` of a product gives to the operand at `position`, of type `ty`. `other` is the other operand.
    pub fn transposed_product(&mut self, op: Op, position: usize, ty: Type, other: Value, d: Value) -> Value {
        let in_order = |mine, other| if position == 0 { [mine, other] } else { [other, mine] };
        let is_matrix = |emitter: &Self, ty| matches!(emitter.module.types[ty], TypeKind::Matrix { .. });
        match op {
            Op::Math(MathOp::Dot) => self.scaled(other, d),
            Op::Math(MathOp::Cross) => self.emit(op, ty, &in_order(other, d)),
            _ if !is_matrix(self, ty) => self.emit(op, ty, &in_order(other, d)),
            _ if is_matrix(self, self.type_of(other)) => {
                let transposed = self.transposed(other);
                self.emit(op, ty, &in_order(d, transposed))
            }
            _ => {
                let [column, row] = in_order(d, other);
                let count = self.module.types.part_count(ty).unwrap_or(0);
                let scaled_row = |index| {
                    let factor = self.extract(column, index);
                    self.scaled(row, factor)
                };
                let rows: Vec<Value> = (0..count).map(scaled_row).collect();
                self.emit(Op::Construct, ty, &rows)
            }
        }
    }

    pub fn transposed(&mut self, matrix: Value) -> Value {
        let TypeKind::Matrix { scalar, rows, columns } = self.module.types[self.type_of(matrix)] else { return matrix };
        let ty = self.module.types.intern(TypeKind::Matrix { scalar, rows: columns, columns: rows });
        self.emit(Op::Math(MathOp::Transpose), ty, &[matrix])
    }

    fn scaled(&mut self, vector: Value, factor: Value) -> Value {
        let factors = self.out.splat(self.module, self.type_of(vector), factor);
        self.binary(BinaryOp::Mul, vector, factors)
    }
}

impl Builder {
    /// The sum of two derivatives of any type. What is not a float is taken from the first.
    pub fn sum_of_floats(&mut self, module: &mut Module, left: Value, right: Value) -> Value {
        let ty = self.type_of(module, left);
        let zero = Value::from(module.zero(ty));
        match (module.types[ty], module.types.part_count(ty)) {
            _ if right == zero => left,
            _ if left == zero => right,
            (TypeKind::Scalar(scalar) | TypeKind::Vector(scalar, _), _) if scalar.is_float() => {
                self.binary(module, BinaryOp::Add, left, right)
            }
            (TypeKind::Vector(..), _) | (_, None) => left,
            (_, Some(count)) => {
                let part = |index| {
                    let (left, right) = (self.extract(module, left, index), self.extract(module, right, index));
                    self.sum_of_floats(module, left, right)
                };
                let parts: Vec<Value> = (0..count).map(part).collect();
                self.emit(module, Op::Construct, ty, &parts)
            }
        }
    }
}
