//! Operators, maths and reinterpretation.

use verlan_base::{BinaryOp, Scalar, UnaryOp};
use verlan_ir::{MathOp, Type};

use super::{Glsl, Writer};
use crate::dialect::{Operators, Types};
use crate::expr::Expr;

impl Operators for Glsl {
    fn unary(w: &mut Writer<'_>, op: UnaryOp, operand: Expr) -> Expr {
        match (op, w.shape(operand.ty)) {
            (UnaryOp::Negate, _) => Expr::prefix("-", &operand),
            (_, (Scalar::Bool, 1)) => Expr::prefix("!", &operand),
            (_, (Scalar::Bool, _)) => Expr::call("not", [&operand], operand.ty),
            _ => Expr::prefix("~", &operand),
        }
    }

    fn binary(w: &mut Writer<'_>, op: BinaryOp, left: Expr, right: Expr, ty: Type) -> Expr {
        let (scalar, count) = w.shape(left.ty);
        match op {
            BinaryOp::BitAnd | BinaryOp::BitOr if scalar == Scalar::Bool => w.binary_of_numbers(op, left, right, ty),
            _ if op.is_comparison() && count > 1 => {
                let names = ["equal", "notEqual", "lessThan", "lessThanEqual", "greaterThan", "greaterThanEqual"];
                Expr::call(names[op as usize - BinaryOp::Eq as usize], [left, right], ty)
            }
            // GLSL's own remainders take the sign of the divisor.
            BinaryOp::Rem if scalar.is_float() || scalar.is_signed_integer() => {
                let (left, right) = (w.bind(left), w.bind(right));
                let quotient = Expr::infix(&left, "/", &right, ty);
                let whole = if scalar.is_float() { Expr::call("trunc", [quotient], ty) } else { quotient };
                Expr::infix(&left, "-", &Expr::infix(&right, "*", &whole, ty), ty)
            }
            _ => Expr::infix(&left, op.symbol(), &right, ty),
        }
    }

    fn math(w: &mut Writer<'_>, op: MathOp, operands: Vec<Expr>, ty: Type) -> Expr {
        use MathOp::*;
        let (scalar, count) = w.shape(operands[0].ty);
        let name = match op {
            // Each matrix is the transpose of the source's, so the product runs the other way.
            MatrixProduct => return Expr::infix(&operands[1], "*", &operands[0], ty),
            CountBits | FirstBitLow | FirstBitHigh => {
                let name = if op == CountBits {
                    "bitCount"
                } else if op == FirstBitLow {
                    "findLSB"
                } else {
                    "findMSB"
                };
                return w.cast(Expr::call(name, operands, w.vector(Scalar::I32, count)), w.shape(ty).0);
            }
            _ if scalar == Scalar::F64 && (Exp as u8..=Atanh as u8).contains(&(op as u8)) => {
                let narrow = operands.into_iter().map(|operand| w.cast(operand, Scalar::F32)).collect();
                let result = Self::math(w, op, narrow, w.vector(Scalar::F32, count));
                return w.cast(result, scalar);
            }
            Round => "roundEven",
            Frac => "fract",
            Rsqrt => "inversesqrt",
            Atan2 => "atan",
            Lerp => "mix",
            ReverseBits => "bitfieldReverse",
            _ => op.name(),
        };
        Expr::call(name, operands, ty)
    }

    fn bitcast(w: &mut Writer<'_>, value: Expr, ty: Type) -> Expr {
        let ((from, _), (to, count)) = (w.shape(value.ty), w.shape(ty));
        if from.bits() == to.bits() && from.is_integer() && to.is_integer() {
            return Expr { ty, ..w.cast(value, to) };
        }
        let bits = w.recode(value, from, Scalar::integer(from.bits(), false));
        let unsigned = Scalar::integer(to.bits(), false);
        let bits = if from.bits() == to.bits() { bits } else { w.regroup(bits, unsigned, count) };
        Expr { ty, ..w.recode(bits, unsigned, to) }
    }

    fn select(_: &mut Writer<'_>, condition: Expr, then: Expr, otherwise: Expr) -> Expr {
        match condition.ty {
            Type::BOOL => Expr::conditional(&condition, &then, &otherwise),
            _ => Expr::call("mix", [&otherwise, &then, &condition], then.ty),
        }
    }
}

impl Writer<'_> {
    /// Between a type and the unsigned integer of its width.
    fn recode(&mut self, value: Expr, from: Scalar, to: Scalar) -> Expr {
        let name = match (from, to) {
            (Scalar::F16, _) => "float16BitsToUint16",
            (Scalar::F32, _) => "floatBitsToUint",
            (Scalar::F64, _) => "doubleBitsToUint64",
            (_, Scalar::F16) => "uint16BitsToFloat16",
            (_, Scalar::F32) => "uintBitsToFloat",
            (_, Scalar::F64) => "uint64BitsToDouble",
            _ => return self.cast(value, to),
        };
        if from.bits() != 32 {
            self.enable("GL_EXT_shader_explicit_arithmetic_types");
        }
        Expr::call(name, [&value], self.vector(to, self.shape(value.ty).1))
    }

    /// Unsigned integers as `count` of another width.
    fn regroup(&mut self, value: Expr, to: Scalar, count: u8) -> Expr {
        self.enable("GL_EXT_shader_explicit_arithmetic_types");
        let given = self.shape(value.ty).1;
        let groups = given.min(count);
        let value = if groups > 1 { self.bind(value) } else { value };
        let name = format!("{}{}", if count < given { "pack" } else { "unpack" }, to.bits());
        let (taken, made) = (given / groups, self.vector(to, count / groups));
        let group = |index: u8| Expr::call(&name, [self.elements(&value, index * taken..(index + 1) * taken)], made);
        let mut parts: Vec<Expr> = (0..groups).map(group).collect();
        if groups == 1 { parts.remove(0) } else { Glsl::construct(self, self.vector(to, count), parts) }
    }
}
