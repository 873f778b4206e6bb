//! Operators and maths.

use verlan_base::{BinaryOp, Scalar, UnaryOp};
use verlan_ir::{MathOp, Type};

use super::{Native, Writer};
use crate::dialect::Dialect;
use crate::expr::Expr;

impl<const CUDA: bool> Writer<'_, CUDA> {
    pub(super) fn spell_unary(&mut self, op: UnaryOp, operand: &Expr) -> Expr {
        let is_bool = self.shape(operand.ty).0 == Scalar::Bool;
        self.narrowed(Expr::prefix(crate::expr::unary_symbol(op, is_bool), operand))
    }

    pub(super) fn spell_binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr, ty: Type) -> Expr {
        if op == BinaryOp::Rem && self.shape(ty).0.is_float() {
            return Expr::call("fmod", [left, right], ty);
        }
        self.narrowed(Expr::infix(left, op.symbol(), right, ty))
    }

    /// C++ widens the operands of an operator to 32 bits.
    fn narrowed(&mut self, value: Expr) -> Expr {
        match (self.shape(value.ty), value.ty) {
            ((scalar, 1), ty) if scalar != Scalar::Bool && scalar.bits() < 32 => Native::convert(self, value, ty),
            _ => value,
        }
    }

    pub(super) fn spell_math(&mut self, op: MathOp, operands: Vec<Expr>, ty: Type) -> Expr {
        use MathOp::*;
        // The type of the result may be named nowhere else.
        self.type_name(ty);
        let own = if matches!(op, CountBits | FirstBitLow | FirstBitHigh) { operands[0].ty } else { ty };
        self.coerce(Expr::call(op.name(), operands, own), ty)
    }
}
