//! How slangc ranks the conversions of numbers when it chooses among a program's own overloads.
//!
//! The core library has other overloads than slangc's, so calls that reach only those go by the finer costs of `convert`.

use verlan_base::Scalar;

use crate::Checker;
use crate::convert::cost;
use crate::numeric::Shape;
use crate::tree::{Expr, ExprKind};
use crate::ty::{DeclId, Ty, TyKind};

const LITERAL_OF_SAME_SIGN: u32 = 23;
const LITERAL_TO_UNSIGNED: u32 = 32;
const LITERAL_TO_SIGNED: u32 = 81;
const UNCONSTRAINED: u32 = 20;
const PACK: u32 = 500;
const SPLAT_TO_VECTOR: u32 = 2;
const SPLAT_TO_MATRIX: u32 = 10;

impl Checker<'_> {
    /// What it costs to infer a function's type parameters, past the first `explicit` ones.
    pub(crate) fn slang_inference_score(&mut self, function: DeclId, explicit: usize) -> u32 {
        if self.is_core(function) || self.is_template(function) {
            return 0;
        }
        let constraints = self.constraints(function);
        let score = |&param: &DeclId| {
            let is_free = constraints.iter().all(|it| self.kind(it.subject) != TyKind::Param(param));
            match () {
                _ if self.is_pack_param(param) => PACK,
                _ if is_free && !self.is_value_param(param) => UNCONSTRAINED,
                _ => 0,
            }
        };
        self.decls[function].params.iter().skip(explicit).map(score).sum()
    }

    /// Lower is better. It is `None` unless both types are numbers with known elements.
    pub(crate) fn slang_score(&mut self, argument: &Expr<'_>, parameter: Ty) -> Option<u32> {
        let (from, to) = (self.numeric(argument.ty)?, self.numeric(parameter)?);
        let (source, target) = (self.as_scalar(from.element)?, self.as_scalar(to.element)?);
        let shape = match (from.shape, to.shape) {
            (from, to) if from == to => 0,
            (Shape::Scalar, Shape::Vector(_)) => SPLAT_TO_VECTOR,
            (Shape::Scalar, Shape::Matrix(..)) => SPLAT_TO_MATRIX,
            _ => return None,
        };
        let is_fitting_literal = matches!(argument.kind, ExprKind::Number(number)
        if source.is_integer() && target.is_integer() && to.shape == Shape::Scalar
            && [true, false].into_iter().any(|is_signed| {
                number.convert(Scalar::integer(target.bits(), is_signed)).to_int() == number.to_int()
            }));
        Some(shape + element_score(source, target, is_fitting_literal))
    }
}

fn element_score(source: Scalar, target: Scalar, is_fitting_literal: bool) -> u32 {
    let signs = (source.is_signed_integer(), target.is_signed_integer());
    let widens = source == Scalar::Bool || target.bits() > source.bits();
    match () {
        _ if source == target => 0,
        _ if is_fitting_literal => match signs {
            (true, false) => LITERAL_TO_UNSIGNED,
            (false, true) => LITERAL_TO_SIGNED,
            _ => LITERAL_OF_SAME_SIGN,
        },
        _ if source == Scalar::Bool && target == Scalar::I32 => cost::FROM_BOOL,
        _ if source.is_float() && target.is_float() && widens => cost::PROMOTION,
        _ if source.is_integer() && target == Scalar::F16 => cost::TO_OTHER_FLOAT,
        _ if source.is_integer() && target.is_float() => cost::TO_FLOAT,
        _ if source.is_float() || !target.is_integer() || !widens && target.bits() < source.bits() => cost::GENERAL,
        _ => match signs {
            (true, false) => cost::TO_UNSIGNED,
            (false, true) if widens => cost::SIGN_PROMOTION,
            (false, true) => cost::TO_SIGNED,
            _ => cost::PROMOTION,
        },
    }
}
