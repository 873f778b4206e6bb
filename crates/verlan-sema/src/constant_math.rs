//! The library's functions that may stand in an array's length or another constant that the checker needs.

use verlan_base::{BinaryOp, Number, Scalar, UnaryOp};

use crate::Checker;
use crate::constant::{Constant, part};
use crate::ty::DeclId;

impl<'a> Checker<'a> {
    /// Element by element.
    pub(crate) fn evaluate_intrinsic(&self, function: DeclId, operands: &[Constant<'a>]) -> Option<Constant<'a>> {
        if let Some(Constant::List(first)) = operands.first() {
            return self.constant_list((0..first.len()).map(|index| {
                let elements: Option<Vec<_>> = operands.iter().map(|&operand| part(operand, index)).collect();
                self.evaluate_intrinsic(function, &elements?)
            }));
        }
        let numbers = operands.iter().map(|operand| match *operand {
            Constant::Number(number) => Some(number),
            _ => None,
        });
        apply(self.name(function), &numbers.collect::<Option<Vec<_>>>()?).map(Constant::Number)
    }
}

fn apply(name: &str, operands: &[Number]) -> Option<Number> {
    let is_less = |a: Number, b: Number| a.binary(BinaryOp::Lt, b).is_some_and(Number::is_true);
    let count = |count: i128| Number::from_int(Scalar::I32, count);
    Some(match (name, operands) {
        ("min", &[a, b]) => {
            if is_less(b, a) {
                b
            } else {
                a
            }
        }
        ("max", &[a, b]) => {
            if is_less(a, b) {
                b
            } else {
                a
            }
        }
        ("clamp", &[x, low, high]) => apply("min", &[apply("max", &[x, low])?, high])?,
        ("abs", &[a]) => {
            if a.to_float() < 0.0 {
                a.unary(UnaryOp::Negate)
            } else {
                a
            }
        }
        ("pow", &[a, b]) => Number::from_float(a.scalar, libm::pow(a.to_float(), b.to_float())),
        ("asuint", &[a]) if a.scalar.bits() == 32 => Number { scalar: Scalar::U32, ..a },
        ("asint", &[a]) if a.scalar.bits() == 32 => Number { scalar: Scalar::I32, ..a },
        ("asfloat", &[a]) if a.scalar.bits() == 32 => Number { scalar: Scalar::F32, ..a },
        ("countbits", &[a]) => count(a.bits.count_ones().into()),
        ("firstbitlow", &[a]) if a.bits != 0 => count(a.bits.trailing_zeros().into()),
        ("firstbithigh", &[a]) if a.to_int() > 0 => count(a.bits.ilog2().into()),
        (_, &[a]) if a.scalar.is_float() => {
            let function = match name {
                "ceil" => libm::ceil,
                "floor" => libm::floor,
                "trunc" => libm::trunc,
                "sqrt" => libm::sqrt,
                "exp2" => libm::exp2,
                "log2" => libm::log2,
                _ => return None,
            };
            Number::from_float(a.scalar, function(a.to_float()))
        }
        _ => return None,
    })
}
