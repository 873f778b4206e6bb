//! How DXC ranks the conversions of numbers when it chooses among a program's own overloads.
//!
//! An argument and its parameter meet in their common type, and each side is charged for getting there. One charge of a
//! kind outweighs any number of the kinds below it.

use verlan_base::Scalar;

use crate::Checker;
use crate::ty::{Flavor, Ty, TyKind};

#[derive(Clone, Copy)]
enum Charge {
    Splat,
    ArgumentWidens,
    ParameterChangesSign,
    ArgumentChangesSign,
    ParameterIsNarrower,
    ArgumentChangesKind,
    Truncation,
}

/// What matters of an element type.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rank {
    Bool,
    Integer {
        bits: u32,
        is_signed: bool,
    },
    /// `half` counts as 24 bits where it is stored in 32: between `min16float` and `float`.
    Float {
        bits: u32,
    },
}

const WIDE_HALF: Rank = Rank::Float { bits: 24 };
/// DXC takes it as narrower than `min16uint`, and as of another kind than any unsigned type.
const MIN16INT: Rank = Rank::Integer { bits: 15, is_signed: true };

impl Charge {
    fn weight(self) -> u64 {
        1 << (6 * self as u32)
    }
}

impl Rank {
    fn of(scalar: Scalar, flavor: Flavor) -> Rank {
        let bits = if flavor == Flavor::Minimum { 16 } else { scalar.bits() };
        match scalar {
            Scalar::Bool => Rank::Bool,
            _ if flavor == Flavor::Half => WIDE_HALF,
            Scalar::I32 if flavor == Flavor::Minimum => MIN16INT,
            _ if scalar.is_float() => Rank::Float { bits },
            _ => Rank::Integer { bits, is_signed: scalar.is_signed_integer() },
        }
    }

    fn common(self, other: Rank) -> Rank {
        use Rank::*;
        match (self, other) {
            _ if self == other => self,
            (Bool, it) | (it, Bool) => it,
            (WIDE_HALF, Integer { .. } | Float { bits: 16 }) | (Integer { .. } | Float { bits: 16 }, WIDE_HALF) => {
                Float { bits: 32 }
            }
            (Float { bits: a }, Float { bits: b }) => Float { bits: a.max(b) },
            (it @ Float { .. }, _) | (_, it @ Float { .. }) => it,
            (Integer { bits: a, is_signed: x }, Integer { bits: b, is_signed: y }) => {
                Integer { bits: a.max(b), is_signed: x && y }
            }
        }
    }

    fn differs_only_in_sign(self, other: Rank) -> bool {
        matches!((self, other), (Rank::Integer { bits: a, .. }, Rank::Integer { bits: b, .. }) if a == b)
    }
}

impl Checker<'_> {
    /// The common type where it is neither of the two: an unsigned operand makes it unsigned, however narrow it is.
    pub(crate) fn hlsl_common_element(&self, a: (Scalar, Flavor), b: (Scalar, Flavor)) -> Option<Ty> {
        let ranks = [a, b].map(|(scalar, flavor)| Rank::of(scalar, flavor));
        match ranks[0].common(ranks[1]) {
            common if ranks.contains(&common) || a.1 == Flavor::Literal || b.1 == Flavor::Literal => None,
            Rank::Integer { bits, is_signed } => Some(Ty::scalar(Scalar::integer(bits, is_signed))),
            _ => Some(Ty::FLOAT),
        }
    }

    /// Lower is better, and zero for what is not a number.
    pub(crate) fn hlsl_score(&mut self, argument: Ty, parameter: Ty) -> u64 {
        let (argument, parameter) = (self.enum_base(argument), self.enum_base(parameter));
        let (Some(from), Some(to)) = (self.numeric(argument), self.numeric(parameter)) else { return 0 };
        let shape = match self.element_count(from.shape).cmp(&self.element_count(to.shape)) {
            std::cmp::Ordering::Less => Charge::Splat.weight(),
            std::cmp::Ordering::Equal => 0,
            std::cmp::Ordering::Greater => Charge::Truncation.weight(),
        };
        let (TyKind::Scalar(source, source_flavor), TyKind::Scalar(target, target_flavor)) =
            (self.kind(from.element), self.kind(to.element))
        else {
            return shape;
        };
        let charges = match source_flavor {
            Flavor::Literal => [literal_charge(source, target, target_flavor), None],
            _ => charges(Rank::of(source, source_flavor), Rank::of(target, target_flavor)),
        };
        shape + charges.into_iter().flatten().map(Charge::weight).sum::<u64>()
    }
}

fn literal_charge(literal: Scalar, target: Scalar, flavor: Flavor) -> Option<Charge> {
    match () {
        _ if target == Scalar::Bool || literal.is_float() && !target.is_float() => Some(Charge::ParameterIsNarrower),
        _ if flavor == Flavor::Minimum || literal.is_float() != target.is_float() => Some(Charge::ArgumentChangesKind),
        _ => None,
    }
}

fn charges(argument: Rank, parameter: Rank) -> [Option<Charge>; 2] {
    let common = argument.common(parameter);
    let for_argument = match () {
        _ if std::mem::discriminant(&argument) != std::mem::discriminant(&common) => Charge::ArgumentChangesKind,
        _ if argument == MIN16INT && matches!(common, Rank::Integer { is_signed: false, .. }) => {
            Charge::ArgumentChangesKind
        }
        _ if argument.differs_only_in_sign(common) => Charge::ArgumentChangesSign,
        _ => Charge::ArgumentWidens,
    };
    let for_parameter =
        if parameter.differs_only_in_sign(common) { Charge::ParameterChangesSign } else { Charge::ParameterIsNarrower };
    [(argument != common).then_some(for_argument), (parameter != common).then_some(for_parameter)]
}
