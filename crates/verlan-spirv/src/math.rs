//! The IR's maths, as core instructions and those of `GLSL.std.450`.

use spirv::{GlslStd450Op as Glsl, Op as Spv};
use verlan_base::Scalar;
use verlan_base::options::Convention;
use verlan_ir::{MathOp, Type, Value};

use crate::arithmetic::by_kind;
use crate::emitter::Emitter;
use crate::grammar::GLSL_SET;
use crate::writer::{Id, Words};

impl Emitter<'_> {
    pub fn math(&mut self, op: MathOp, ty: Type, operands: &[Value]) -> Id {
        use MathOp::*;
        let first = self.type_of(operands[0]);
        let scalar = self.module.types.scalar_of(first).expect("maths is on numbers");
        let count = self.shape(first).map(|shape| shape.1);
        let (mut ids, result) = (self.values(operands), self.ty(ty));
        let opcode = match op {
            Any | All if count == Some(1) => return ids[0],
            Abs if !scalar.is_float() && !scalar.is_signed_integer() => return ids[0],
            Min | Max if scalar == Scalar::Bool => {
                if op == Min {
                    Spv::LogicalAnd
                } else {
                    Spv::LogicalOr
                }
            }
            Any => Spv::Any,
            All => Spv::All,
            IsNan => Spv::IsNan,
            IsInf => Spv::IsInf,
            CountBits => Spv::BitCount,
            ReverseBits => Spv::BitReverse,
            Dot if count == Some(1) => Spv::FMul,
            Dot => Spv::Dot,
            Transpose => Spv::Transpose,
            // Each matrix is the transpose of the source's, so the product runs the other way.
            MatrixProduct => {
                ids.swap(0, 1);
                match (count, self.shape(self.type_of(operands[1]))) {
                    (Some(_), _) => Spv::MatrixTimesVector,
                    (_, Some(_)) => Spv::VectorTimesMatrix,
                    _ => Spv::MatrixTimesMatrix,
                }
            }
            _ => {
                let function = glsl_function(op, scalar, self.options.convention);
                if let (Scalar::F64, Some(count), false) = (scalar, count, takes_doubles(function)) {
                    let narrow: Words = ids.iter().map(|&id| self.convert(id, scalar, Scalar::F32, count)).collect();
                    let ty = self.vector_type(Scalar::F32, count);
                    let result = self.glsl(function, ty, &narrow);
                    return self.convert(result, Scalar::F32, scalar, count);
                }
                return self.glsl(function, result, &ids);
            }
        };
        self.compute(opcode, result, &ids)
    }

    fn glsl(&mut self, function: Glsl, ty: Id, operands: &[Id]) -> Id {
        let words: Words =
            [self.import(GLSL_SET), function as u32].into_iter().chain(operands.iter().copied()).collect();
        self.compute(Spv::ExtInst, ty, &words)
    }
}

fn takes_doubles(function: Glsl) -> bool {
    !(Glsl::Radians as u32..=Glsl::Log2 as u32).contains(&(function as u32))
}

fn glsl_function(op: MathOp, scalar: Scalar, convention: Convention) -> Glsl {
    use Glsl::*;
    // HLSL's `min`, `max` and `clamp` give the operand that is not NaN.
    let of_floats = |any, skipping_nan| if convention == Convention::Dxc { skipping_nan } else { any };
    match op {
        MathOp::Abs => by_kind(scalar, FAbs, SAbs, SAbs),
        MathOp::Sign => by_kind(scalar, FSign, SSign, SSign),
        MathOp::Min => by_kind(scalar, of_floats(FMin, NMin), SMin, UMin),
        MathOp::Max => by_kind(scalar, of_floats(FMax, NMax), SMax, UMax),
        MathOp::Clamp => by_kind(scalar, of_floats(FClamp, NClamp), SClamp, UClamp),
        MathOp::FirstBitHigh => by_kind(scalar, FindUMsb, FindSMsb, FindUMsb),
        MathOp::FirstBitLow => FindILsb,
        MathOp::Floor => Floor,
        MathOp::Ceil => Ceil,
        MathOp::Trunc => Trunc,
        MathOp::Round => RoundEven,
        MathOp::Frac => Fract,
        MathOp::Sqrt => Sqrt,
        MathOp::Rsqrt => InverseSqrt,
        MathOp::Exp => Exp,
        MathOp::Exp2 => Exp2,
        MathOp::Log => Log,
        MathOp::Log2 => Log2,
        MathOp::Pow => Pow,
        MathOp::Sin => Sin,
        MathOp::Cos => Cos,
        MathOp::Tan => Tan,
        MathOp::Asin => Asin,
        MathOp::Acos => Acos,
        MathOp::Atan => Atan,
        MathOp::Atan2 => Atan2,
        MathOp::Sinh => Sinh,
        MathOp::Cosh => Cosh,
        MathOp::Tanh => Tanh,
        MathOp::Asinh => Asinh,
        MathOp::Acosh => Acosh,
        MathOp::Atanh => Atanh,
        MathOp::Fma => Fma,
        MathOp::Lerp => FMix,
        MathOp::Step => Step,
        MathOp::SmoothStep => SmoothStep,
        MathOp::Length => Length,
        MathOp::Distance => Distance,
        MathOp::Normalize => Normalize,
        MathOp::Cross => Cross,
        MathOp::Reflect => Reflect,
        MathOp::Refract => Refract,
        MathOp::Determinant => Determinant,
        other => unreachable!("{other:?} is a core instruction"),
    }
}
