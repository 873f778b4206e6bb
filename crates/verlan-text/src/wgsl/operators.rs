//! Operators, maths and reinterpretation.

use verlan_base::{BinaryOp, Scalar, UnaryOp};
use verlan_ir::{MathOp, Type};

use super::Writer;
use crate::expr::Expr;

const FLOAT_INFINITY: i128 = 0x7f80_0000;

impl Writer<'_> {
    pub(super) fn spell_unary(&mut self, op: UnaryOp, operand: &Expr) -> Expr {
        match (op, self.shape(operand.ty).0) {
            (UnaryOp::Negate, Scalar::U32) => Expr::infix(&self.splat(operand.ty, 0), "-", operand, operand.ty),
            (UnaryOp::Negate, _) => Expr::prefix("-", operand),
            (_, Scalar::Bool) => Expr::prefix("!", operand),
            _ => Expr::prefix("~", operand),
        }
    }

    pub(super) fn spell_math(&mut self, op: MathOp, mut operands: Vec<Expr>, ty: Type) -> Expr {
        use MathOp::*;
        let own = operands[0].ty;
        let name = match op {
            // Each matrix is the transpose of the source's, so the product runs the other way.
            MatrixProduct => return Expr::infix(&operands[1], "*", &operands[0], ty),
            IsNan | IsInf => {
                let (words, float) =
                    (self.vector(Scalar::U32, self.shape(own).1), self.cast(operands.remove(0), Scalar::F32));
                let (bits, mask) = (self.bitcast(float, words), self.splat(words, i32::MAX.into()));
                let (size, infinity) =
                    (self.binary(BinaryOp::BitAnd, bits, mask, words), self.splat(words, FLOAT_INFINITY));
                return self.binary(if op == IsNan { BinaryOp::Gt } else { BinaryOp::Eq }, size, infinity, ty);
            }
            CountBits => return self.coerce(Expr::call("countOneBits", operands, own), ty),
            FirstBitLow => return self.coerce(Expr::call("firstTrailingBit", operands, own), ty),
            FirstBitHigh => return self.coerce(Expr::call("firstLeadingBit", operands, own), ty),
            Frac => "fract",
            Rsqrt => "inverseSqrt",
            Lerp => "mix",
            ReverseBits => "reverseBits",
            _ => op.name(),
        };
        Expr::call(name, operands, ty)
    }

    pub(super) fn bitcast(&mut self, value: Expr, ty: Type) -> Expr {
        let (from, to) = (self.shape(value.ty), self.shape(ty));
        match (from, to) {
            _ if from == to => value,
            // Not every implementation takes a bitcast that changes the number of elements.
            ((Scalar::F16, 2), (_, 1)) => {
                let word = Expr::call("pack2x16float", [self.cast(value, Scalar::F32)], Type::U32);
                self.bitcast(word, ty)
            }
            ((_, 1), (Scalar::F16, 2)) => {
                let pair = Expr::call("unpack2x16float", [self.bitcast(value, Type::U32)], self.vector(Scalar::F32, 2));
                self.cast(pair, Scalar::F16)
            }
            _ => Expr::call(&format!("bitcast<{}>", self.type_name(ty)), [value], ty),
        }
    }
}
