//! Operators, maths and reinterpretation.

use verlan_base::{BinaryOp, Scalar, UnaryOp};
use verlan_ir::{MathOp, Type, TypeKind};

use super::{Wgsl, Writer};
use crate::dialect::Operators;
use crate::expr::Expr;

const FLOAT_INFINITY: i128 = 0x7f80_0000;

impl Operators for Wgsl {
    fn unary(w: &mut Writer<'_>, op: UnaryOp, operand: Expr) -> Expr {
        match (op, w.shape(operand.ty).0) {
            (UnaryOp::Negate, Scalar::U32) => Expr::infix(&w.splat(operand.ty, 0), "-", &operand, operand.ty),
            (UnaryOp::Negate, _) => Expr::prefix("-", &operand),
            (_, Scalar::Bool) => Expr::prefix("!", &operand),
            _ => Expr::prefix("~", &operand),
        }
    }

    fn binary(w: &mut Writer<'_>, op: BinaryOp, left: Expr, right: Expr, ty: Type) -> Expr {
        let right = if op.is_shift() { w.cast(right, verlan_base::Scalar::U32) } else { right };
        Expr::infix(&left, op.symbol(), &right, ty)
    }

    fn math(w: &mut Writer<'_>, op: MathOp, mut operands: Vec<Expr>, ty: Type) -> Expr {
        use MathOp::*;
        let own = operands[0].ty;
        let name = match op {
            // Each matrix is the transpose of the source's, so the product runs the other way.
            MatrixProduct => return Expr::infix(&operands[1], "*", &operands[0], ty),
            IsNan | IsInf => {
                let (words, float) = (w.vector(Scalar::U32, w.shape(own).1), w.cast(operands.remove(0), Scalar::F32));
                let (bits, mask) = (w.bitcast(float, words), w.splat(words, i32::MAX.into()));
                let (size, infinity) = (w.binary(BinaryOp::BitAnd, bits, mask, words), w.splat(words, FLOAT_INFINITY));
                return w.binary(if op == IsNan { BinaryOp::Gt } else { BinaryOp::Eq }, size, infinity, ty);
            }
            CountBits => return w.coerce(Expr::call("countOneBits", operands, own), ty),
            FirstBitLow => return w.coerce(Expr::call("firstTrailingBit", operands, own), ty),
            FirstBitHigh => return w.coerce(Expr::call("firstLeadingBit", operands, own), ty),
            Frac => "fract",
            Rsqrt => "inverseSqrt",
            Lerp => "mix",
            ReverseBits => "reverseBits",
            _ => op.name(),
        };
        Expr::call(name, operands, ty)
    }

    fn bitcast(w: &mut Writer<'_>, value: Expr, ty: Type) -> Expr {
        let (from, to) = (w.shape(value.ty), w.shape(ty));
        match (from, to) {
            _ if from == to => value,
            // Not every implementation takes a bitcast that changes the number of elements.
            ((Scalar::F16, 2), (_, 1)) => {
                let word = Expr::call("pack2x16float", [w.cast(value, Scalar::F32)], Type::U32);
                w.bitcast(word, ty)
            }
            ((_, 1), (Scalar::F16, 2)) => {
                let pair = Expr::call("unpack2x16float", [w.bitcast(value, Type::U32)], w.vector(Scalar::F32, 2));
                w.cast(pair, Scalar::F16)
            }
            _ => Expr::call(&format!("bitcast<{}>", w.type_name(ty)), [value], ty),
        }
    }

    fn select(w: &mut Writer<'_>, condition: Expr, then: Expr, otherwise: Expr) -> Expr {
        match w.module.types[then.ty] {
            TypeKind::Scalar(_) | TypeKind::Vector(..) => {
                Expr::call("select", [&otherwise, &then, &condition], then.ty)
            }
            _ => w.select_by_branch(&condition, &then, &otherwise),
        }
    }
}
