//! Infers generic arguments by matching the types of parameters against those of arguments.

use smallvec::{SmallVec, smallvec};
use verlan_base::{BinaryOp, Scalar};
use verlan_syntax::ast::ConstraintKind;

use crate::Checker;
use crate::generics::Constraint;
use crate::ty::DeclRef;
use crate::ty::{DeclId, Ty, TyKind};
use crate::types::operands;

/// What is known so far of one declaration's generic arguments.
pub(crate) struct Bindings<'a> {
    pub owner: DeclId,
    outer: &'a [Ty],
    pub slots: SmallVec<[Slot; 10]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Slot {
    Unknown,
    /// From an argument that can still be converted, so another argument may widen it.
    Loose(Ty),
    Exact(Ty),
}

impl Slot {
    pub fn ty(self) -> Option<Ty> {
        match self {
            Slot::Unknown => None,
            Slot::Loose(ty) | Slot::Exact(ty) => Some(ty),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum InferenceError {
    Unknown(DeclId),
    Unmet(Constraint),
}

impl<'a> Bindings<'a> {
    pub fn new(checker: &Checker<'a>, owner: DeclId, outer: &'a [Ty]) -> Self {
        Bindings { owner, outer, slots: smallvec![Slot::Unknown; checker.decls[owner].params.len()] }
    }
}

impl<'a> Checker<'a> {
    /// Learns from `actual` standing where `pattern` is written. A mismatch teaches nothing; conversion rejects it later.
    pub(crate) fn unify(&mut self, pattern: Ty, actual: Ty, bindings: &mut Bindings<'a>, is_loose: bool) {
        if !self.is_dependent(pattern) || matches!(self.kind(actual), TyKind::Untyped(_)) {
            return;
        }
        let (wanted, given) = (self.kind(pattern), self.kind(actual));
        let given = match (wanted, given) {
            (TyKind::Struct(_), TyKind::Struct(it)) => {
                TyKind::Struct(self.tables.origins.get(&it.decl).copied().unwrap_or(it))
            }
            _ => given,
        };
        match (wanted, given) {
            (TyKind::Param(param), _) => self.bind_param(param, actual, bindings, is_loose),
            (TyKind::Const(pattern), TyKind::Const(actual)) => self.unify(pattern, actual, bindings, is_loose),
            (TyKind::Struct(a), TyKind::Struct(b))
                if self.generic_param_syntax(a.decl).is_some() && self.is_template(b.decl) =>
            {
                let template = self.intern(TyKind::Struct(DeclRef { decl: b.decl, args: &[] }));
                self.bind_param(a.decl, template, bindings, false);
                self.unify_all(a.args, b.args, bindings, false);
            }
            (TyKind::Each(pack), _) => self.unify(pack, actual, bindings, is_loose),
            (TyKind::Expand { pattern, .. }, _) => self.unify_expansion(pattern, actual, bindings, is_loose),
            (TyKind::Pack(patterns), _) => self.unify_lists(patterns, &self.items_of(actual), bindings),
            (TyKind::Tuple(patterns), TyKind::Tuple(actuals)) => self.unify_lists(patterns, actuals, bindings),
            (TyKind::Vector(..), TyKind::Vector(..)) | (TyKind::Matrix(..), TyKind::Matrix(..)) => {
                self.unify_all(&operands(wanted), &operands(given), bindings, is_loose)
            }
            (TyKind::Vector(..) | TyKind::Matrix(..), _)
                if is_loose && self.numeric(actual).is_some_and(|it| it.element == actual) =>
            {
                let one = self.int(1);
                self.unify_all(&operands(wanted), &[actual, one], bindings, true);
            }
            (TyKind::Array(..), TyKind::Array(..)) | (TyKind::Pointer(..), TyKind::Pointer(..)) => {
                self.unify_all(&operands(wanted), &operands(given), bindings, false);
            }
            (TyKind::Struct(a), TyKind::Struct(b))
            | (TyKind::Enum(a), TyKind::Enum(b))
            | (TyKind::Interface(a), TyKind::Interface(b))
                if a.decl == b.decl =>
            {
                self.unify_all(a.args, b.args, bindings, false);
            }
            (TyKind::Struct(a), _) if is_loose && self.optional_payload(pattern).is_some() => {
                self.unify(a.args[0], actual, bindings, true)
            }
            (TyKind::Struct(_), _) if is_loose => {
                if let Some(inner) = self.base_struct(actual).or_else(|| self.buffer_content(actual)) {
                    self.unify(pattern, inner, bindings, true);
                }
            }
            (TyKind::Interface(a), _) => {
                let supertypes = self.supertypes(actual).iter();
                if let Some(&same) = supertypes
                    .into_iter()
                    .find(|&&it| matches!(self.kind(it), TyKind::Interface(b) if b.decl == a.decl))
                {
                    self.unify(pattern, same, bindings, false);
                }
            }
            (TyKind::Arithmetic(op @ (BinaryOp::Add | BinaryOp::Sub), a, b), TyKind::Int(_)) => {
                let (unknown, known) = if op == BinaryOp::Add && self.as_int(a).is_some() { (b, a) } else { (a, b) };
                if self.as_int(known).is_some() {
                    let rest =
                        self.arithmetic(if op == BinaryOp::Add { BinaryOp::Sub } else { BinaryOp::Add }, actual, known);
                    self.unify(unknown, rest, bindings, false);
                }
            }
            _ => {}
        }
    }

    pub(crate) fn unify_all(&mut self, patterns: &[Ty], actuals: &[Ty], bindings: &mut Bindings<'a>, is_loose: bool) {
        for (&pattern, &actual) in patterns.iter().zip(actuals) {
            self.unify(pattern, actual, bindings, is_loose);
        }
    }

    fn bind_param(&mut self, param: DeclId, actual: Ty, bindings: &mut Bindings<'a>, is_loose: bool) {
        let Some(index) = self.decls[bindings.owner].params.iter().position(|&own| own == param) else { return };
        bindings.slots[index] = match bindings.slots[index] {
            exact @ Slot::Exact(_) => exact,
            _ if !is_loose => Slot::Exact(actual),
            Slot::Unknown => Slot::Loose(actual),
            Slot::Loose(known) => Slot::Loose(match (self.as_int(known), self.as_int(actual)) {
                // Sizes: one element can be repeated, and otherwise only truncation can reconcile them.
                (Some(1), _) => actual,
                (Some(a), Some(b)) if b < a && b != 1 => actual,
                _ => self
                    .common_type(known, actual)
                    .unwrap_or_else(|| if self.is_convertible(known, actual, true) { actual } else { known }),
            }),
        };
    }

    /// All the arguments, outer ones included, once defaults and constraints have had their say.
    pub(crate) fn solve(&mut self, mut bindings: Bindings<'a>) -> Result<SmallVec<[Ty; 12]>, InferenceError> {
        let params = self.decls[bindings.owner].params;
        let constraints = self.constraints(bindings.owner);
        for constraint in constraints {
            self.learn_from(*constraint, &mut bindings);
        }
        let mut args: SmallVec<[Ty; 12]> = bindings.outer.into();
        for (&param, slot) in params.iter().zip(&bindings.slots) {
            let argument =
                slot.ty().or_else(|| self.default_argument(param, &args)).ok_or(InferenceError::Unknown(param))?;
            args.push(self.settled(argument));
        }
        match self.unmet_constraint(bindings.owner, &args) {
            Some(unmet) => Err(InferenceError::Unmet(unmet)),
            None => Ok(args),
        }
    }

    /// `T : IArray<E>` gives `E` once `T` is known, and `T : __Floating` makes an `int` argument a `float`.
    fn learn_from(&mut self, constraint: Constraint, bindings: &mut Bindings<'a>) {
        let params = self.decls[bindings.owner].params;
        let index = params.iter().position(|&param| self.kind(constraint.subject) == TyKind::Param(param));
        if let Some(index) = index
            && let Slot::Loose(ty) = bindings.slots[index]
            && let Some(class) = self.class_of_interface(constraint.bound)
        {
            let ty = self.enum_base(ty);
            let element = self.element_of(ty);
            let promoted = match self.as_scalar(element).filter(|&scalar| !class.accepts(scalar)) {
                Some(Scalar::Bool) if class.accepts(Scalar::I32) => Ty::INT,
                Some(_) if class.accepts(Scalar::F32) && !class.accepts(Scalar::I32) => Ty::FLOAT,
                Some(_) if self.cx.rules.is_hlsl() && class.accepts(Scalar::I32) => Ty::INT,
                _ => element,
            };
            bindings.slots[index] = Slot::Loose(if promoted == element { ty } else { self.with_element(ty, promoted) });
        }
        if !bindings.slots.contains(&Slot::Unknown) {
            return;
        }
        if constraint.kind == ConstraintKind::Equals
            && let Some(index) = index.filter(|&index| bindings.slots[index] == Slot::Unknown)
        {
            let known = self.known_args(bindings);
            bindings.slots[index] = Slot::Exact(self.substitute(constraint.bound, &known));
        } else if index.is_none_or(|index| bindings.slots[index] != Slot::Unknown) {
            let known = self.known_args(bindings);
            let subject = self.substitute(constraint.subject, &known);
            self.unify(constraint.bound, subject, bindings, false);
        }
    }

    /// The arguments so far; an unknown one stands for itself.
    fn known_args(&self, bindings: &Bindings<'a>) -> SmallVec<[Ty; 12]> {
        let own = &self.decls[bindings.owner].identity[bindings.outer.len()..];
        bindings
            .outer
            .iter()
            .copied()
            .chain(bindings.slots.iter().zip(own).map(|(slot, &param)| slot.ty().unwrap_or(param)))
            .collect()
    }
}
