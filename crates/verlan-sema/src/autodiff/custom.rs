//! `[ForwardDerivative]`, `[BackwardDerivative]`, `[PrimalSubstitute]` and their `Of` forms.

use verlan_base::{Attr, Code, Diagnostic, Span};
use verlan_syntax::ast;

use super::{Derivation, Direction};
use crate::decl::Kind;
use crate::entity::{Entity, Overloads};
use crate::tree::{Expr, Mode, Param};
use crate::ty::{DeclId, DeclRef, Ty, TyKind};
use crate::{Checker, codes};

/// What one function can be for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replacement {
    Derivative(Direction),
    /// It is called in the other's place within derivatives.
    Substitute,
}

/// Both functions are in terms of the generic parameters of the one that has the attribute.
#[derive(Clone, Copy)]
pub(super) struct Link<'a> {
    role: Replacement,
    original: DeclRef<'a>,
    replacement: DeclRef<'a>,
    owner: DeclId,
}

/// The role that an attribute gives, and whether it is on the replacement rather than on the original.
fn role_of(attr: Attr) -> Option<(Replacement, bool)> {
    let role = match attr {
        Attr::ForwardDerivative | Attr::ForwardDerivativeOf => Replacement::Derivative(Direction::Forward),
        Attr::BackwardDerivative | Attr::BackwardDerivativeOf => Replacement::Derivative(Direction::Backward),
        Attr::PrimalSubstitute | Attr::PrimalSubstituteOf => Replacement::Substitute,
        _ => return None,
    };
    Some((role, matches!(attr, Attr::ForwardDerivativeOf | Attr::BackwardDerivativeOf | Attr::PrimalSubstituteOf)))
}

impl<'a> Checker<'a> {
    /// The function that plays `role` for a function with concrete arguments.
    pub fn replacement(&mut self, function: DeclRef<'a>, role: Replacement) -> Option<DeclRef<'a>> {
        let links = self.links_of(function.decl);
        links.into_iter().filter(|link| link.role == role).find_map(|link| {
            let args = self.arguments_matching(link, function)?;
            Some(self.substitute_ref(link.replacement, &args))
        })
    }

    pub(super) fn is_linked(&mut self, function: DeclId, direction: Direction) -> bool {
        self.links_of(function).into_iter().any(|link| match link.role {
            Replacement::Derivative(own) => {
                self.is_accessible(link.replacement.decl) && (own == direction || own == Direction::Backward)
            }
            Replacement::Substitute => {
                self.has_differentiable_body(link.replacement.decl, direction)
                    || link.replacement.decl != function && self.has_own_derivative(link.replacement.decl)
            }
        })
    }

    /// Whether all that makes a function differentiable is a backward derivative of the user's.
    pub(super) fn has_only_backward(&mut self, function: DeclId) -> bool {
        !self.has_differentiable_body(function, Direction::Forward)
            && !self.has(function, Attr::TreatAsDifferentiable)
            && self.links_of(function).iter().all(|link| link.role == Replacement::Derivative(Direction::Backward))
    }

    fn has_own_derivative(&mut self, function: DeclId) -> bool {
        self.has(function, Attr::TreatAsDifferentiable)
            || self.links_of(function).iter().any(|link| link.role != Replacement::Substitute)
    }

    /// The arguments for the generic parameters of a link's owner that make its original be `function`.
    fn arguments_matching(&mut self, link: Link<'a>, function: DeclRef<'a>) -> Option<Vec<Ty>> {
        let mut args = self.decls[link.owner].identity.to_vec();
        for (&pattern, &actual) in link.original.args.iter().zip(function.args) {
            self.bind_structurally(pattern, actual, &mut args);
        }
        for scope in self.ancestors(link.owner).collect::<Vec<_>>() {
            if let (Kind::Extension, Some(this)) =
                (self.decls[scope].kind, self.decls[scope].identity.len().checked_sub(1))
                && self.is_dependent(args[this])
            {
                let target = self.declared_type(scope);
                args[this] = self.substitute(target, &args);
            }
        }
        (self.substitute_ref(link.original, &args).args == function.args).then_some(args)
    }

    fn bind_structurally(&self, pattern: Ty, actual: Ty, args: &mut [Ty]) {
        match self.kind(pattern) {
            TyKind::Param(_) => args.iter_mut().filter(|arg| **arg == pattern).for_each(|arg| *arg = actual),
            kind if self.is_dependent(pattern) => {
                let parts = crate::types::operands(kind).into_iter().zip(crate::types::operands(self.kind(actual)));
                parts.for_each(|(pattern, actual)| self.bind_structurally(pattern, actual, args));
            }
            _ => {}
        }
    }

    fn links_of(&mut self, function: DeclId) -> Vec<Link<'a>> {
        self.resolve_links();
        let is_it = |link: &&Link<'a>| link.original.decl == function;
        self.memos.derivatives.links.iter().flatten().filter(is_it).copied().collect()
    }

    pub(super) fn check_links(&mut self, function: DeclId) {
        if self.decls[function].syntax.modifiers.iter().any(|modifier| role_of(modifier.attr).is_some()) {
            self.resolve_links();
        }
    }

    /// An `Of` attribute can be anywhere, so the first question about any function reads them all.
    fn resolve_links(&mut self) {
        if self.memos.derivatives.links.is_some() {
            return;
        }
        self.memos.derivatives.links = Some(Vec::new());
        for owner in self.decls.ids() {
            if self.is_core(owner)
                || !matches!(self.decls[owner].kind, Kind::Function | Kind::Constructor | Kind::Accessor)
            {
                continue;
            }
            for modifier in self.decls[owner].syntax.modifiers {
                let Some((role, is_reversed)) = role_of(modifier.attr) else { continue };
                let link = self.within(owner, |checker| checker.resolve_link(modifier, role, is_reversed));
                self.memos.derivatives.links.iter_mut().for_each(|links| links.extend(link));
            }
        }
    }

    fn resolve_link(
        &mut self,
        modifier: &'a ast::Modifier<'a>,
        role: Replacement,
        is_reversed: bool,
    ) -> Option<Link<'a>> {
        let (owner, span) = (self.cx.decl, modifier.span);
        let overloads = match modifier.args.first().map(|named| self.entity(named)) {
            Some(Entity::Overloads(overloads)) => overloads,
            Some(Entity::Error) => return None,
            _ => {
                self.error(codes::INVALID_DERIVATIVE, span, "this attribute needs the name of a function");
                return None;
            }
        };
        let own = self.identity_ref(owner);
        let found = overloads.candidates.iter().find_map(|member| {
            let other = member.reference;
            if is_reversed {
                let forms = self.replacement_forms(other.decl, role);
                let form =
                    forms.into_iter().find_map(|decl| self.fitting(overloads, DeclRef { decl, ..other }, own, span))?;
                Some((DeclRef { decl: other.decl, ..form }, own))
            } else {
                let forms = self.replacement_forms(owner, role);
                forms
                    .into_iter()
                    .find_map(|decl| self.fitting(overloads, other, DeclRef { decl, ..own }, span))
                    .map(|found| (own, found))
            }
        });
        let Some((original, replacement)) = found else {
            self.report_misfit(overloads, role, is_reversed, span);
            return None;
        };
        if [original, replacement].iter().any(|&it| self.receiver(it).is_some() && !self.has_default(it.decl)) {
            self.error(codes::INVALID_DERIVATIVE, span, "a requirement of an interface cannot have or be a derivative");
        } else if self.has(original.decl, Attr::IntrinsicOp) {
            self.error(
                Code::UNSUPPORTED,
                span,
                "the derivative of a built-in operation cannot be replaced; wrap it in a function",
            );
        } else if role == Replacement::Substitute
            && self.has_differentiable_body(original.decl, Direction::Forward)
            && !self.is_core(original.decl)
            && !self.decls[replacement.decl].syntax.modifiers.iter().any(|it| is_about_derivatives(it.attr))
        {
            self.error(
                codes::INVALID_DERIVATIVE,
                span,
                "the substitute for a differentiable function must be differentiable",
            );
        }
        if !is_reversed && role != Replacement::Substitute {
            self.check_derivative_is_exported(owner, replacement.decl, span);
        }
        Some(Link { role, original, replacement, owner })
    }

    /// Declarations with the signatures that a replacement for `original` may have.
    fn replacement_forms(&mut self, original: DeclId, role: Replacement) -> Vec<DeclId> {
        let Replacement::Derivative(direction) = role else { return vec![original] };
        let forms = if self.signature(original).has_this { &[false, true][..] } else { &[false] };
        forms
            .iter()
            .map(|&is_method| self.derived(Derivation { original, direction: Some(direction), is_method }))
            .collect()
    }

    /// `open` with the generic arguments that give it the signature of `known`, if there are such.
    fn fitting(
        &mut self,
        overloads: Overloads<'a>,
        open: DeclRef<'a>,
        known: DeclRef<'a>,
        span: Span,
    ) -> Option<DeclRef<'a>> {
        let wanted = self.substituted_signature(known);
        let skipped = usize::from(self.signature(open.decl).has_this);
        let args: Vec<Expr<'a>> =
            wanted.params.iter().skip(skipped).map(|param| self.placeholder(param.ty, span)).collect();
        let candidates = self.slice(&[crate::members::Member { reference: open, distance: 0 }]);
        // Parameters that the arguments say nothing of are taken to be the same in both.
        let own = &known.args[known.args.len() - self.decls[known.decl].params.len()..];
        [overloads.explicit, Some(own)].into_iter().find_map(|explicit| {
            let callee =
                self.choose_overload(Overloads { candidates, this: None, explicit, ..overloads }, &args).ok()?.callee;
            let found = self.substituted_signature(callee);
            let is_input = |param: &Param<'a>| matches!(param.mode, Mode::In | Mode::ConstRef);
            let mut pairs = wanted.params.iter().zip(found.params).enumerate();
            let has_this = wanted.has_this || found.has_this;
            let fits = wanted.params.len() == found.params.len()
                && self.is_same_type(wanted.result, found.result)
                && pairs.all(|(index, (a, b))| {
                    self.is_same_type(a.ty, b.ty) && (is_input(a) == is_input(b) || has_this && index == 0)
                });
            fits.then_some(callee)
        })
    }

    fn report_misfit(&mut self, overloads: Overloads<'a>, role: Replacement, is_reversed: bool, span: Span) {
        let name = self.text(overloads.name.name);
        let original = if is_reversed { overloads.candidates[0].reference.decl } else { self.cx.decl };
        let form = self.replacement_forms(original, role)[0];
        let signature = self.signature(form);
        let describe = |param: &Param<'a>| match param.mode {
            Mode::Out => format!("out {}", self.type_name(param.ty)),
            Mode::InOut => format!("inout {}", self.type_name(param.ty)),
            _ => self.type_name(param.ty),
        };
        let params = signature.explicit_params().iter().map(describe).collect::<Vec<_>>().join(", ");
        let message = format!("the signatures of `{name}` and `{}` do not fit this attribute", self.name(self.cx.decl));
        let error = Diagnostic::error(codes::INVALID_DERIVATIVE, span, message);
        self.report(error.help(format!(
            "`{}` needs a `{}({params})`",
            self.name(original),
            self.type_name(signature.result)
        )));
    }
}

pub fn is_about_derivatives(attr: Attr) -> bool {
    use Attr::*;
    matches!(
        attr,
        Differentiable
            | ForwardDifferentiable
            | BackwardDifferentiable
            | TreatAsDifferentiable
            | ForwardDerivative
            | BackwardDerivative
    )
}
