//! Operators and maths.

use verlan_base::{BinaryOp, Scalar, UnaryOp};
use verlan_ir::{MathOp, Type};

use super::{Native, Writer};
use crate::dialect::Operators;
use crate::expr::Expr;

impl Operators for Native {
    fn unary(w: &mut Writer<'_>, op: UnaryOp, operand: Expr) -> Expr {
        let is_bool = w.shape(operand.ty).0 == Scalar::Bool;
        w.narrowed(Expr::prefix(crate::expr::unary_symbol(op, is_bool), &operand))
    }

    fn binary(w: &mut Writer<'_>, op: BinaryOp, left: Expr, right: Expr, ty: Type) -> Expr {
        if op == BinaryOp::Rem && w.shape(ty).0.is_float() {
            return Expr::call("fmod", [left, right], ty);
        }
        w.narrowed(Expr::infix(&left, op.symbol(), &right, ty))
    }

    fn math(w: &mut Writer<'_>, op: MathOp, operands: Vec<Expr>, ty: Type) -> Expr {
        use MathOp::*;
        // The type of the result may be named nowhere else.
        w.type_name(ty);
        let own = if matches!(op, CountBits | FirstBitLow | FirstBitHigh) { operands[0].ty } else { ty };
        w.coerce(Expr::call(op.name(), operands, own), ty)
    }

    fn convert(w: &mut Writer<'_>, value: Expr, ty: Type) -> Expr {
        let (scalar, count) = w.shape(ty);
        let name = w.type_name(Type::scalar(scalar));
        Expr::call(&if count == 1 { name } else { format!("convert<{name}>") }, [value], ty)
    }

    fn bitcast(w: &mut Writer<'_>, value: Expr, ty: Type) -> Expr {
        Expr::call(&format!("bit_cast<{}>", w.type_name(ty)), [value], ty)
    }

    fn select(_: &mut Writer<'_>, condition: Expr, then: Expr, otherwise: Expr) -> Expr {
        match condition.ty {
            Type::BOOL => Expr::conditional(&condition, &then, &otherwise),
            _ => Expr::call("select", [&condition, &then, &otherwise], then.ty),
        }
    }
}

impl Writer<'_> {
    /// C++ widens the operands of an operator to 32 bits.
    fn narrowed(&mut self, value: Expr) -> Expr {
        match (self.shape(value.ty), value.ty) {
            ((scalar, 1), ty) if scalar != Scalar::Bool && scalar.bits() < 32 => Native::convert(self, value, ty),
            _ => value,
        }
    }
}
