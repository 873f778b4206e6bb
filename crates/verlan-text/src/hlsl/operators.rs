//! Operators, maths and reinterpretation.

use verlan_base::{BinaryOp, Scalar, UnaryOp};
use verlan_ir::{MathOp, Type, TypeKind};

use super::{Hlsl, Writer};
use crate::dialect::Operators;
use crate::expr::{Expr, Level};

impl Operators for Hlsl {
    fn unary(w: &mut Writer<'_>, op: UnaryOp, operand: Expr) -> Expr {
        let is_bool = w.shape(operand.ty).0 == Scalar::Bool;
        Expr::prefix(crate::expr::unary_symbol(op, is_bool), &operand)
    }

    fn binary(w: &mut Writer<'_>, op: BinaryOp, left: Expr, right: Expr, ty: Type) -> Expr {
        let scalar = w.shape(left.ty).0;
        match op {
            BinaryOp::BitAnd if scalar == Scalar::Bool => Expr::call("and", [left, right], ty),
            BinaryOp::BitOr if scalar == Scalar::Bool => Expr::call("or", [left, right], ty),
            BinaryOp::Rem if scalar == Scalar::F64 => {
                let (left, right) = (w.bind(left), w.bind(right));
                let whole = Expr::call("trunc", [Expr::infix(&left, "/", &right, ty)], ty);
                Expr::infix(&left, "-", &Expr::infix(&right, "*", &whole, ty), ty)
            }
            // A literal has no width of its own, and would take the count's type.
            _ if op.is_shift() => Expr::infix(&left, op.symbol(), &w.cast(right, scalar), ty),
            _ => Expr::infix(&left, op.symbol(), &right, ty),
        }
    }

    fn math(w: &mut Writer<'_>, op: MathOp, mut operands: Vec<Expr>, ty: Type) -> Expr {
        use MathOp::*;
        let (scalar, count) = w.shape(operands[0].ty);
        let name = match op {
            Sign => return w.coerce(Expr::call("sign", operands, w.vector(Scalar::I32, count)), ty),
            CountBits => return w.coerce(Expr::call("countbits", operands, w.vector(Scalar::U32, count)), ty),
            FirstBitLow | FirstBitHigh | ReverseBits => {
                return Expr::call(&w.type_name(ty), [Expr::call(op.name(), operands, ty)], ty);
            }
            Asinh | Acosh | Atanh => {
                let x = w.bind(operands.remove(0));
                let text = match op {
                    Asinh => format!("sign({x}) * log(abs({x}) + sqrt({x} * {x} + 1))"),
                    Acosh => format!("log({x} + sqrt({x} * {x} - 1))"),
                    _ => format!("log((1 + {x}) / (1 - {x})) / 2"),
                };
                return Expr::call(&w.type_name(ty), [text], ty);
            }
            Fma if scalar != Scalar::F64 => "mad",
            _ => op.name(),
        };
        Expr::call(name, operands, ty)
    }

    fn bitcast(w: &mut Writer<'_>, value: Expr, ty: Type) -> Expr {
        let (from, to) = (w.shape(value.ty).0, w.shape(ty).0);
        if from.bits() == to.bits() && from.is_integer() && to.is_integer() {
            w.type_name(ty);
            return w.cast(value, to);
        }
        let bits = w.unsigned_bits(value);
        let bits = w.regroup(bits, Scalar::integer(to.bits(), false));
        match to {
            Scalar::F16 => Expr::call("asfloat16", [bits], ty),
            Scalar::F32 => Expr::call("asfloat", [bits], ty),
            Scalar::F64 => {
                let bits = w.bind(bits);
                let high = w.shifted(bits.clone(), BinaryOp::Shr, 32);
                Expr::call("asdouble", [bits, high].map(|half| w.cast(half, Scalar::U32)), ty)
            }
            _ => w.cast(bits, to),
        }
    }

    fn select(w: &mut Writer<'_>, condition: Expr, then: Expr, otherwise: Expr) -> Expr {
        match w.module.types[then.ty] {
            TypeKind::Vector(..) if condition.ty != Type::BOOL => {
                Expr::call("select", [&condition, &then, &otherwise], then.ty)
            }
            TypeKind::Scalar(_) | TypeKind::Vector(..) => Expr::conditional(&condition, &then, &otherwise),
            _ => w.select_by_branch(&condition, &then, &otherwise),
        }
    }
}

impl Writer<'_> {
    fn unsigned_bits(&mut self, value: Expr) -> Expr {
        let (scalar, count) = self.shape(value.ty);
        let unsigned = Scalar::integer(scalar.bits(), false);
        match scalar {
            Scalar::F16 => Expr::call("asuint16", [value], self.vector(unsigned, count)),
            Scalar::F32 => Expr::call("asuint", [value], self.vector(unsigned, count)),
            Scalar::F64 => {
                let [low, high] = [(); 2].map(|()| self.temporary(self.vector(Scalar::U32, count)));
                self.line(format!("asuint({value}, {low}, {high});"));
                let [low, high] = [low, high].map(|half| self.cast(half, unsigned));
                Expr::infix(&low, "|", &self.shifted(high, BinaryOp::Shl, 32), low.ty)
            }
            _ => self.cast(value, unsigned),
        }
    }

    fn shifted(&mut self, value: Expr, op: BinaryOp, bits: u32) -> Expr {
        if bits == 0 {
            return value;
        }
        Expr::new(format!("{} {} {bits}", value.within(Level::Prefix), op.symbol()), value.ty, Level::Loose)
    }

    /// Unsigned integers as those of another width, the first lowest.
    fn regroup(&mut self, value: Expr, to: Scalar) -> Expr {
        let (given, wanted) = (self.shape(value.ty).0.bits(), to.bits());
        if given == wanted {
            return value;
        }
        let value = self.bind(value);
        let (scalars, mut made) = (self.scalars(value), Vec::<Expr>::new());
        for (scalar, index) in scalars.into_iter().zip(0..) {
            if given > wanted {
                for piece in 0..given / wanted {
                    let piece = self.shifted(scalar.clone(), BinaryOp::Shr, piece * wanted);
                    made.push(self.cast(piece, to));
                }
                continue;
            }
            let (wide, shift) = (self.cast(scalar, to), index * given % wanted);
            let piece = self.shifted(wide, BinaryOp::Shl, shift);
            match made.last_mut().filter(|_| shift > 0) {
                Some(low) => *low = Expr::infix(low, "|", &piece, piece.ty),
                None => made.push(piece),
            }
        }
        self.gather_scalars(made)
    }
}
