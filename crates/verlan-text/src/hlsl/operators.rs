//! Operators, maths and reinterpretation.

use verlan_base::{BinaryOp, Scalar};
use verlan_ir::{MathOp, Type};

use super::Writer;
use crate::expr::{Expr, Level};

impl Writer<'_> {
    pub(super) fn spell_binary(&mut self, op: BinaryOp, left: Expr, right: Expr, ty: Type) -> Expr {
        let scalar = self.shape(left.ty).0;
        match op {
            BinaryOp::BitAnd if scalar == Scalar::Bool => Expr::call("and", [left, right], ty),
            BinaryOp::BitOr if scalar == Scalar::Bool => Expr::call("or", [left, right], ty),
            BinaryOp::Rem if scalar == Scalar::F64 => {
                let (left, right) = (self.bind(left), self.bind(right));
                let whole = Expr::call("trunc", [Expr::infix(&left, "/", &right, ty)], ty);
                Expr::infix(&left, "-", &Expr::infix(&right, "*", &whole, ty), ty)
            }
            // A literal has no width of its own, and would take the count's type.
            _ if op.is_shift() => Expr::infix(&left, op.symbol(), &self.cast(right, scalar), ty),
            _ => Expr::infix(&left, op.symbol(), &right, ty),
        }
    }

    pub(super) fn spell_math(&mut self, op: MathOp, mut operands: Vec<Expr>, ty: Type) -> Expr {
        use MathOp::*;
        let (scalar, count) = self.shape(operands[0].ty);
        let name = match op {
            Sign => return self.coerce(Expr::call("sign", operands, self.vector(Scalar::I32, count)), ty),
            CountBits => return self.coerce(Expr::call("countbits", operands, self.vector(Scalar::U32, count)), ty),
            FirstBitLow | FirstBitHigh | ReverseBits => {
                return Expr::call(&self.type_name(ty), [Expr::call(op.name(), operands, ty)], ty);
            }
            Asinh | Acosh | Atanh => {
                let x = self.bind(operands.remove(0));
                let text = match op {
                    Asinh => format!("sign({x}) * log(abs({x}) + sqrt({x} * {x} + 1))"),
                    Acosh => format!("log({x} + sqrt({x} * {x} - 1))"),
                    _ => format!("log((1 + {x}) / (1 - {x})) / 2"),
                };
                return Expr::call(&self.type_name(ty), [text], ty);
            }
            Fma if scalar != Scalar::F64 => "mad",
            _ => op.name(),
        };
        Expr::call(name, operands, ty)
    }

    pub(super) fn bitcast(&mut self, value: Expr, ty: Type) -> Expr {
        let (from, to) = (self.shape(value.ty).0, self.shape(ty).0);
        if from.bits() == to.bits() && from.is_integer() && to.is_integer() {
            self.type_name(ty);
            return self.cast(value, to);
        }
        let bits = self.unsigned_bits(value);
        let bits = self.regroup(bits, Scalar::integer(to.bits(), false));
        match to {
            Scalar::F16 => Expr::call("asfloat16", [bits], ty),
            Scalar::F32 => Expr::call("asfloat", [bits], ty),
            Scalar::F64 => {
                let bits = self.bind(bits);
                let high = self.shifted(bits.clone(), BinaryOp::Shr, 32);
                Expr::call("asdouble", [bits, high].map(|half| self.cast(half, Scalar::U32)), ty)
            }
            _ => self.cast(bits, to),
        }
    }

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
        Expr {
            text: format!("{} {} {bits}", value.within(Level::Prefix), op.symbol()),
            ty: value.ty,
            level: Level::Loose,
        }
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
