//! The values of [`MathOp`]s on constants. `libm` makes them the same on every host.

use smallvec::{SmallVec, smallvec};
use verlan_base::{BinaryOp, Number};

use super::Numbers;
use crate::MathOp;

type Floats = SmallVec<[f64; 4]>;

/// `last_columns` is the width of the last operand, if that is a matrix.
pub(super) fn evaluate(op: MathOp, inputs: &[Numbers], last_columns: Option<usize>) -> Option<Numbers> {
    let scalar = inputs[0][0].scalar;
    match op {
        MathOp::Any => return Some(smallvec![Number::from_bool(inputs[0].iter().any(|number| number.is_true()))]),
        MathOp::All => return Some(smallvec![Number::from_bool(inputs[0].iter().all(|number| number.is_true()))]),
        _ => {}
    }
    if scalar.is_float() {
        let floats: SmallVec<[Floats; 3]> =
            inputs.iter().map(|input| input.iter().map(|number| number.to_float()).collect()).collect();
        if let Some(results) = geometric(op, &floats, last_columns) {
            return Some(results.iter().map(|&result| Number::from_float(scalar, result)).collect());
        }
    }
    let at = |index| {
        let operand =
            |position: usize| inputs.get(position).map_or(Some(inputs[0][0]), |input| input.get(index).copied());
        let (a, b, c) = (operand(0)?, operand(1)?, operand(2)?);
        match op {
            _ if !scalar.is_float() => integer(op, a, b, c),
            MathOp::IsNan => Some(Number::from_bool(a.to_float().is_nan())),
            MathOp::IsInf => Some(Number::from_bool(a.to_float().is_infinite())),
            _ => Some(Number::from_float(scalar, float(op, a.to_float(), b.to_float(), c.to_float())?)),
        }
    };
    (0..inputs[0].len()).map(at).collect()
}

fn integer(op: MathOp, a: Number, b: Number, c: Number) -> Option<Number> {
    let (value, word) = (a.to_int(), a.bits as u32);
    let result = match op {
        MathOp::Abs => value.abs(),
        MathOp::Sign => value.signum(),
        MathOp::Min => value.min(b.to_int()),
        MathOp::Max => value.max(b.to_int()),
        MathOp::Clamp => value.max(b.to_int()).min(c.to_int()),
        MathOp::Fma => a.binary(BinaryOp::Mul, b)?.to_int() + c.to_int(),
        _ if a.scalar.bits() != 32 => return None,
        MathOp::CountBits => word.count_ones().into(),
        MathOp::ReverseBits => word.reverse_bits().into(),
        MathOp::FirstBitLow if word == 0 => -1,
        MathOp::FirstBitLow => word.trailing_zeros().into(),
        MathOp::FirstBitHigh => (if value < 0 { !word } else { word }).checked_ilog2().map_or(-1, i128::from),
        _ => return None,
    };
    Some(Number::from_int(a.scalar, result))
}

fn float(op: MathOp, a: f64, b: f64, c: f64) -> Option<f64> {
    Some(match op {
        MathOp::Abs => a.abs(),
        MathOp::Sign => f64::from(i8::from(a > 0.0) - i8::from(a < 0.0)),
        MathOp::Min => libm::fmin(a, b),
        MathOp::Max => libm::fmax(a, b),
        MathOp::Clamp => libm::fmin(libm::fmax(a, b), c),
        MathOp::Floor => libm::floor(a),
        MathOp::Ceil => libm::ceil(a),
        MathOp::Trunc => libm::trunc(a),
        MathOp::Round => libm::rint(a),
        MathOp::Frac => a - libm::floor(a),
        MathOp::Sqrt => libm::sqrt(a),
        MathOp::Rsqrt => 1.0 / libm::sqrt(a),
        MathOp::Exp => libm::exp(a),
        MathOp::Exp2 => libm::exp2(a),
        MathOp::Log => libm::log(a),
        MathOp::Log2 => libm::log2(a),
        MathOp::Pow => libm::pow(a, b),
        MathOp::Sin => libm::sin(a),
        MathOp::Cos => libm::cos(a),
        MathOp::Tan => libm::tan(a),
        MathOp::Asin => libm::asin(a),
        MathOp::Acos => libm::acos(a),
        MathOp::Atan => libm::atan(a),
        MathOp::Atan2 => libm::atan2(a, b),
        MathOp::Sinh => libm::sinh(a),
        MathOp::Cosh => libm::cosh(a),
        MathOp::Tanh => libm::tanh(a),
        MathOp::Asinh => libm::asinh(a),
        MathOp::Acosh => libm::acosh(a),
        MathOp::Atanh => libm::atanh(a),
        MathOp::Fma => libm::fma(a, b, c),
        MathOp::Lerp => a * (1.0 - c) + b * c,
        MathOp::Step => f64::from(u8::from(b >= a)),
        MathOp::SmoothStep => {
            let t = libm::fmin(libm::fmax((c - a) / (b - a), 0.0), 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        _ => return None,
    })
}

/// The operations whose result mixes the elements of their operands.
fn geometric(op: MathOp, inputs: &[Floats], last_columns: Option<usize>) -> Option<Floats> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let length = |a: &[f64]| libm::sqrt(dot(a, a));
    Some(match (op, inputs) {
        (MathOp::Dot, [a, b]) => smallvec![dot(a, b)],
        (MathOp::Length, [a]) => smallvec![length(a)],
        (MathOp::Distance, [a, b]) => smallvec![length(&a.iter().zip(b).map(|(a, b)| a - b).collect::<Floats>())],
        (MathOp::Normalize, [a]) => a.iter().map(|element| element / length(a)).collect(),
        (MathOp::Cross, [a, b]) if a.len() == 3 => {
            [(1, 2), (2, 0), (0, 1)].iter().map(|&(i, j)| a[i] * b[j] - a[j] * b[i]).collect()
        }
        (MathOp::Reflect, [a, b]) => a.iter().zip(b).map(|(ray, normal)| ray - 2.0 * dot(a, b) * normal).collect(),
        (MathOp::Transpose, [a]) => {
            let columns = last_columns?;
            (0..columns).flat_map(|column| a.iter().copied().skip(column).step_by(columns)).collect()
        }
        (MathOp::MatrixProduct, [a, b]) => {
            let columns = last_columns.unwrap_or(1);
            let cell = |row: &[f64], column| {
                row.iter().zip(b.iter().skip(column).step_by(columns)).map(|(a, b)| a * b).sum::<f64>()
            };
            a.chunks(b.len() / columns).flat_map(|row| (0..columns).map(move |column| cell(row, column))).collect()
        }
        _ => return None,
    })
}
