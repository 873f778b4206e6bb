//! Scalar types and their arithmetic. The checker and the optimiser both fold with this, so they cannot disagree.

use half::f16;

/// A type of number, named as in Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl Scalar {
    /// In the order of the variants.
    pub const ALL: [Scalar; 12] = {
        use Scalar::*;
        [Bool, I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64]
    };

    /// The width in memory; a `bool` is stored in 32 bits.
    pub fn bits(self) -> u32 {
        match self {
            Self::I8 | Self::U8 => 8,
            Self::I16 | Self::U16 | Self::F16 => 16,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 => 32,
            Self::I64 | Self::U64 | Self::F64 => 64,
        }
    }

    pub fn is_float(self) -> bool {
        self >= Self::F16
    }

    pub fn is_integer(self) -> bool {
        self != Self::Bool && !self.is_float()
    }

    pub fn is_signed_integer(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    pub fn integer(bits: u32, signed: bool) -> Scalar {
        Self::ALL[2 * (bits / 8).ilog2() as usize + 2 - usize::from(signed)]
    }

    /// The name in source code.
    pub fn name(self) -> &'static str {
        [
            "bool", "int8_t", "uint8_t", "int16_t", "uint16_t", "int", "uint", "int64_t", "uint64_t", "half", "float",
            "double",
        ][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Negate,
    /// Of a `bool`.
    Not,
    BitNot,
}

/// `Rem` takes the sign of its left operand. The bit operations also apply to `bool`. A shift count is masked to the
/// width of the value. `Ne` is true for NaN, and the other comparisons are false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    BitAnd,
    BitOr,
    BitXor,
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl BinaryOp {
    pub fn is_comparison(self) -> bool {
        self as u8 >= Self::Eq as u8
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::Shr)
    }

    pub fn is_bitwise(self) -> bool {
        matches!(self, Self::BitAnd | Self::BitOr | Self::BitXor)
    }

    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "==", "!=", "<", "<=", ">", ">="][self as usize]
    }
}

/// A scalar value: its bits as they are in memory, zero-extended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    pub scalar: Scalar,
    pub bits: u64,
}

impl Number {
    pub fn from_bool(value: bool) -> Number {
        Number { scalar: Scalar::Bool, bits: value.into() }
    }

    /// Wraps to an integer type, and rounds to a floating-point one.
    pub fn from_int(scalar: Scalar, value: i128) -> Number {
        match scalar {
            Scalar::Bool => Self::from_bool(value != 0),
            Scalar::F32 => Number { scalar, bits: (value as f32).to_bits().into() },
            Scalar::F16 | Scalar::F64 => Self::from_float(scalar, value as f64),
            _ => Number { scalar, bits: value as u64 & (u64::MAX >> (64 - scalar.bits())) },
        }
    }

    /// Rounds to a floating-point type, and truncates to an integer one.
    pub fn from_float(scalar: Scalar, value: f64) -> Number {
        match scalar {
            Scalar::Bool => Self::from_bool(value != 0.0),
            Scalar::F16 => Number { scalar, bits: f16::from_f32(round_to_odd(value)).to_bits().into() },
            Scalar::F32 => Number { scalar, bits: (value as f32).to_bits().into() },
            Scalar::F64 => Number { scalar, bits: value.to_bits() },
            _ => {
                let magnitude = 1i128 << (scalar.bits() - u32::from(scalar.is_signed_integer()));
                Self::from_int(scalar, (value as i128).clamp(-magnitude, magnitude - 1))
            }
        }
    }

    pub fn to_int(self) -> i128 {
        let unused = 64 - self.scalar.bits();
        match self.scalar {
            scalar if scalar.is_float() => self.to_float() as i128,
            scalar if scalar.is_signed_integer() => ((self.bits << unused) as i64 >> unused).into(),
            _ => self.bits.into(),
        }
    }

    pub fn to_float(self) -> f64 {
        match self.scalar {
            Scalar::F16 => f16::from_bits(self.bits as u16).to_f64(),
            Scalar::F32 => f32::from_bits(self.bits as u32).into(),
            Scalar::F64 => f64::from_bits(self.bits),
            _ => self.to_int() as f64,
        }
    }

    pub fn is_true(self) -> bool {
        self.convert(Scalar::Bool).bits != 0
    }

    pub fn convert(self, to: Scalar) -> Number {
        if self.scalar.is_float() { Self::from_float(to, self.to_float()) } else { Self::from_int(to, self.to_int()) }
    }

    pub fn unary(self, op: UnaryOp) -> Number {
        let scalar = self.scalar;
        match op {
            UnaryOp::Negate if scalar.is_float() => Number { scalar, bits: self.bits ^ (1 << (scalar.bits() - 1)) },
            UnaryOp::Negate => Self::from_int(scalar, -self.to_int()),
            UnaryOp::BitNot if scalar != Scalar::Bool => Self::from_int(scalar, !self.to_int()),
            UnaryOp::Not | UnaryOp::BitNot => Self::from_bool(!self.is_true()),
        }
    }

    /// `None` where there is no result: integer division by zero, or a bit operation on floats.
    pub fn binary(self, op: BinaryOp, right: Number) -> Option<Number> {
        if op.is_comparison() {
            return Some(Self::from_bool(if self.scalar.is_float() {
                compare(op, self.to_float(), right.to_float())
            } else {
                compare(op, self.to_int(), right.to_int())
            }));
        }
        if self.scalar.is_float() {
            let (a, b) = (self.to_float(), right.to_float());
            let value = match op {
                BinaryOp::Add => a + b,
                BinaryOp::Sub => a - b,
                BinaryOp::Mul => a * b,
                BinaryOp::Div => a / b,
                BinaryOp::Rem => libm::fmod(a, b),
                _ => return None,
            };
            return Some(Self::from_float(self.scalar, value));
        }
        let (a, b) = (self.to_int(), right.to_int());
        let count = b as u32 & (self.scalar.bits() - 1);
        let value = match op {
            BinaryOp::Add => a + b,
            BinaryOp::Sub => a - b,
            BinaryOp::Mul => a.wrapping_mul(b),
            BinaryOp::Div => a.checked_div(b)?,
            BinaryOp::Rem => a.checked_rem(b)?,
            BinaryOp::BitAnd => a & b,
            BinaryOp::BitOr => a | b,
            BinaryOp::BitXor => a ^ b,
            BinaryOp::Shl => a << count,
            _ => a >> count,
        };
        Some(Self::from_int(self.scalar, value))
    }
}

/// Narrows so that rounding again, to fewer bits, gives what rounding once would have.
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if f64::from(nearest) == value || !nearest.is_finite() {
        return nearest;
    }
    f32::from_bits((nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs())) | 1)
}

fn compare<T: PartialOrd>(op: BinaryOp, a: T, b: T) -> bool {
    match op {
        BinaryOp::Eq => a == b,
        BinaryOp::Ne => a != b,
        BinaryOp::Lt => a < b,
        BinaryOp::Le => a <= b,
        BinaryOp::Gt => a > b,
        _ => a >= b,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_wrap_at_their_width() {
        let sum = Number::from_int(Scalar::I8, 100).binary(BinaryOp::Add, Number::from_int(Scalar::I8, 100));
        assert_eq!(sum.unwrap().to_int(), -56);
        assert_eq!(Number::from_int(Scalar::I32, -1).convert(Scalar::U64).bits, u64::MAX);
        assert_eq!(Scalar::integer(16, false), Scalar::U16);
    }

    #[test]
    fn a_half_is_rounded_once() {
        let half = |value| Number::from_float(Scalar::F16, value).to_float();
        assert_eq!(
            [half(61456.0), half(61456.0001), half(61487.9999), half(-1e-60)],
            [61440.0, 61472.0, 61472.0, -0.0]
        );
    }

    #[test]
    fn shift_counts_are_masked_and_division_by_zero_has_no_value() {
        let int = |value| Number::from_int(Scalar::I32, value);
        assert_eq!(int(-8).binary(BinaryOp::Shr, int(33)), Some(int(-4)));
        assert_eq!(int(1).binary(BinaryOp::Div, int(0)), None);
    }
}
