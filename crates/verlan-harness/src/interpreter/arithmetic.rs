//! Operations on numbers. Floats are computed in `f64`, and rounded once to their own type.

use anyhow::{Context, Result, bail};
use half::f16;
use spirv::{GlslStd450Op, Op};

use super::module::Type;
use super::{Leaf, Machine};

/// With its width. A `bool` is an integer of one bit.
#[derive(Clone, Copy)]
pub enum Scalar {
    Integer(u32),
    Float(u32),
}

impl Scalar {
    pub fn bits(self) -> u32 {
        let (Scalar::Integer(bits) | Scalar::Float(bits)) = self;
        bits
    }

    pub fn truncated(self, bits: u64) -> u64 {
        bits & u64::MAX >> (64 - self.bits())
    }

    fn signed(self, bits: u64) -> i64 {
        (bits << (64 - self.bits())) as i64 >> (64 - self.bits())
    }

    fn decode(self, bits: u64) -> f64 {
        match self.bits() {
            16 => f16::from_bits(bits as u16).into(),
            32 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    fn encode(self, value: f64) -> u64 {
        match self.bits() {
            16 => f16::from_f64(value).to_bits().into(),
            32 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        }
    }
}

impl Machine<'_> {
    pub(super) fn arithmetic(&self, op: Op, ty: u32, operands: &[u32]) -> Result<Vec<Leaf>> {
        let (function, operands) = match op {
            Op::ExtInst => (GlslStd450Op::from_u32(operands[1]), &operands[2..]),
            _ => (None, operands),
        };
        let first = *operands.first().context("this instruction cannot be executed")?;
        let (from, to) = (self.module.scalar(self.types[first as usize]), self.module.scalar(ty));
        let (left, right) = (self.data(first), self.data(operands[operands.len().min(2) - 1]));
        let height = |ty| if let Type::Matrix(column, _) = self.module.ty(ty) { self.module.size(column) } else { 1 };
        let size = self.module.size(ty);
        // Each element of a product, from the rows of `left` and the columns of `right`.
        let product = |rows: usize| {
            let inner = left.len() / rows;
            let element = |at: usize| {
                let factors = (0..inner).map(|k| (left[k * rows + at % rows], right[at / rows * inner + k]));
                let sum: Option<f64> = factors.map(|(a, b)| Some(from.decode(a?) * from.decode(b?))).sum();
                Some(to.encode(sum?))
            };
            (0..size).map(element).collect()
        };
        Ok(match (op, function) {
            (Op::Dot | Op::VectorTimesMatrix, _) => product(1),
            (Op::MatrixTimesVector, _) => product(size),
            (Op::MatrixTimesMatrix | Op::OuterProduct, _) => product(height(ty)),
            (Op::Transpose, _) => {
                (0..size).map(|at| left[at % height(ty) * (size / height(ty)) + at / height(ty)]).collect()
            }
            (Op::Any | Op::All, _) => {
                let truths: Option<Vec<u64>> = left.iter().copied().collect();
                vec![truths.and_then(|it| if op == Op::Any { it.into_iter().max() } else { it.into_iter().min() })]
            }
            (Op::Bitcast, _) => {
                let bit = |at: usize| Some(left[at / from.bits() as usize]? >> (at % from.bits() as usize) & 1);
                let width = to.bits() as usize;
                (0..size).map(|leaf| (0..width).map(|at| Some(bit(leaf * width + at)? << at)).sum()).collect()
            }
            (_, Some(function)) if is_geometric(function) => {
                let decoded = |&id: &u32| self.data(id).iter().map(|&leaf| Some(from.decode(leaf?))).collect();
                match operands.iter().map(decoded).collect::<Option<Vec<Vec<f64>>>>() {
                    Some(values) => geometric(function, &values).into_iter().map(|it| Some(to.encode(it))).collect(),
                    None => vec![None; size],
                }
            }
            _ => {
                let mut leaves = Vec::with_capacity(size);
                for at in 0..size {
                    // A scalar beside a vector stands for each element.
                    let operand = |index: usize| {
                        operands.get(index).map_or(Some(0), |&id| self.data(id)[at % self.data(id).len()])
                    };
                    let bits = match (op, operand(0), operand(1), operand(2), function) {
                        (_, Some(a), Some(b), Some(c), Some(function)) => extended(function, from, [a, b, c])?,
                        (_, Some(a), Some(b), Some(_), None) => elementary(op, from, to, a, b)?,
                        (Op::LogicalAnd, Some(0), ..) | (Op::LogicalAnd, _, Some(0), ..) => Some(0),
                        (Op::LogicalOr, Some(1), ..) | (Op::LogicalOr, _, Some(1), ..) => Some(1),
                        _ => None,
                    };
                    leaves.push(bits.map(|bits| to.truncated(bits)));
                }
                leaves
            }
        })
    }
}

fn elementary(op: Op, from: Scalar, to: Scalar, a: u64, b: u64) -> Result<Leaf> {
    let (i, j, x, y) = (from.signed(a), from.signed(b), from.decode(a), from.decode(b));
    let range = 2f64.powi(to.bits() as i32);
    Ok(Some(match op {
        Op::UDiv | Op::UMod | Op::SDiv | Op::SRem | Op::SMod if b == 0 => bail!("a division by zero"),
        Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic if b >= from.bits().into() => {
            return Ok(None);
        }
        Op::ConvertFToU if !(0.0..range).contains(&x.trunc()) => return Ok(None),
        Op::ConvertFToS if !(-range / 2.0..range / 2.0).contains(&x.trunc()) => return Ok(None),
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::SNegate => a.wrapping_neg(),
        Op::UDiv => a / b,
        Op::UMod => a % b,
        Op::SDiv => i.wrapping_div(j) as u64,
        Op::SRem => i.wrapping_rem(j) as u64,
        Op::SMod => ((i % j + j) % j) as u64,
        Op::ShiftLeftLogical => a << b,
        Op::ShiftRightLogical => a >> b,
        Op::ShiftRightArithmetic => (i >> b) as u64,
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseXor | Op::LogicalNotEqual => a ^ b,
        Op::Not | Op::LogicalNot => !a,
        Op::BitCount => a.count_ones().into(),
        Op::BitReverse => a.reverse_bits() >> (64 - from.bits()),
        Op::IEqual | Op::LogicalEqual => (a == b).into(),
        Op::INotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        Op::SLessThan => (i < j).into(),
        Op::SLessThanEqual => (i <= j).into(),
        Op::SGreaterThan => (i > j).into(),
        Op::SGreaterThanEqual => (i >= j).into(),
        Op::FOrdEqual => (x == y).into(),
        Op::FUnordNotEqual => (x != y).into(),
        Op::FOrdNotEqual => x.partial_cmp(&y).is_some_and(|order| order.is_ne()).into(),
        Op::FOrdLessThan => (x < y).into(),
        Op::FOrdLessThanEqual => (x <= y).into(),
        Op::FOrdGreaterThan => (x > y).into(),
        Op::FOrdGreaterThanEqual => (x >= y).into(),
        Op::IsNan => x.is_nan().into(),
        Op::IsInf => x.is_infinite().into(),
        Op::UConvert => a,
        Op::SConvert => i as u64,
        Op::ConvertFToU => x as u64,
        Op::ConvertFToS => x as i64 as u64,
        Op::ConvertUToF => to.encode(a as f64),
        Op::ConvertSToF => to.encode(i as f64),
        Op::FConvert => to.encode(x),
        Op::FNegate => to.encode(-x),
        Op::FAdd => to.encode(x + y),
        Op::FSub => to.encode(x - y),
        Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => to.encode(x * y),
        Op::FDiv => to.encode(x / y),
        Op::FRem => to.encode(x % y),
        Op::FMod => to.encode(x - y * (x / y).floor()),
        _ => bail!("this instruction cannot be executed"),
    }))
}

fn extended(function: GlslStd450Op, scalar: Scalar, [a, b, c]: [u64; 3]) -> Result<Leaf> {
    use GlslStd450Op::*;
    let ([i, j, k], [x, y, z]) = ([a, b, c].map(|it| scalar.signed(it)), [a, b, c].map(|it| scalar.decode(it)));
    let highest = |bits: u64| bits.checked_ilog2().map_or(u64::MAX, u64::from);
    let float = |value| scalar.encode(value);
    Ok(Some(match function {
        SAbs => i.unsigned_abs(),
        SSign => i.signum() as u64,
        SMin => i.min(j) as u64,
        SMax => i.max(j) as u64,
        SClamp => i.max(j).min(k) as u64,
        UMin => a.min(b),
        UMax => a.max(b),
        UClamp => a.max(b).min(c),
        FindILsb => highest(a & a.wrapping_neg()),
        FindUMsb => highest(a),
        FindSMsb => highest(i.max(!i) as u64),
        FAbs => float(x.abs()),
        FSign => float(if x == 0.0 { x } else { x.signum() }),
        FMin | NMin => float(x.min(y)),
        FMax | NMax => float(x.max(y)),
        FClamp | NClamp => float(x.max(y).min(z)),
        Floor => float(x.floor()),
        Ceil => float(x.ceil()),
        Trunc => float(x.trunc()),
        Round | RoundEven => float(x.round_ties_even()),
        Fract => float(x - x.floor()),
        Sqrt => float(x.sqrt()),
        InverseSqrt => float(x.sqrt().recip()),
        Exp => float(x.exp()),
        Exp2 => float(x.exp2()),
        Log => float(x.ln()),
        Log2 => float(x.log2()),
        Pow => float(x.powf(y)),
        Sin => float(x.sin()),
        Cos => float(x.cos()),
        Tan => float(x.tan()),
        Asin => float(x.asin()),
        Acos => float(x.acos()),
        Atan => float(x.atan()),
        Atan2 => float(x.atan2(y)),
        Sinh => float(x.sinh()),
        Cosh => float(x.cosh()),
        Tanh => float(x.tanh()),
        Fma => float(x.mul_add(y, z)),
        FMix => float(x * (1.0 - z) + y * z),
        Step => float(if y < x { 0.0 } else { 1.0 }),
        SmoothStep => {
            let t = ((z - x) / (y - x)).clamp(0.0, 1.0);
            float(t * t * (3.0 - 2.0 * t))
        }
        _ => bail!("`{function:?}` cannot be executed"),
    }))
}

fn is_geometric(function: GlslStd450Op) -> bool {
    use GlslStd450Op::*;
    matches!(function, Length | Distance | Normalize | Cross | Reflect | Determinant)
}

fn geometric(function: GlslStd450Op, operands: &[Vec<f64>]) -> Vec<f64> {
    let (a, b) = (&operands[0], &operands[operands.len() - 1]);
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    match function {
        GlslStd450Op::Length => vec![dot(a, a).sqrt()],
        GlslStd450Op::Distance => vec![a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()],
        GlslStd450Op::Normalize => a.iter().map(|x| x / dot(a, a).sqrt()).collect(),
        GlslStd450Op::Cross => [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i]).into(),
        GlslStd450Op::Reflect => a.iter().zip(b).map(|(ray, normal)| ray - 2.0 * dot(a, b) * normal).collect(),
        _ => vec![determinant(a)],
    }
}

fn determinant(matrix: &[f64]) -> f64 {
    let side = matrix.len().isqrt();
    let term = |first: usize| {
        let minor: Vec<f64> = (side..matrix.len()).filter(|at| at % side != first).map(|at| matrix[at]).collect();
        matrix[first] * determinant(&minor) * if first.is_multiple_of(2) { 1.0 } else { -1.0 }
    };
    if side == 0 { 1.0 } else { (0..side).map(term).sum() }
}
