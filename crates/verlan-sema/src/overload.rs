//! Chooses among the functions of one name.

use std::cmp::Reverse;

use smallvec::SmallVec;
use verlan_base::Attr;
use verlan_syntax::ast::{DeclKind, ExprKind as Syntax};

use crate::Checker;
use crate::convert::cost;
use crate::decl::Kind;
use crate::entity::Overloads;
use crate::infer::{Bindings, InferenceError, Slot};
use crate::members::Member;
use crate::tree::{Expr, ExprKind, Mode, Param};
use crate::ty::{DeclId, DeclRef, Ty, TyKind};

#[derive(Clone, Copy)]
pub(crate) struct Choice<'a> {
    pub callee: DeclRef<'a>,
    pub cost: u32,
    /// Where a peer's ranking applies, it comes before the cost.
    score: u64,
    member: Member<'a>,
}

pub(crate) enum Failure<'a> {
    NoneFits(Vec<(DeclRef<'a>, Misfit)>),
    Ambiguous([DeclRef<'a>; 2]),
}

/// Why a candidate was rejected, from the least promising reason to the most.
#[derive(Clone, Copy)]
pub(crate) enum Misfit {
    Arity,
    GenericArguments,
    Inference(InferenceError),
    Argument { index: usize, wanted: Ty },
}

impl<'a> Checker<'a> {
    pub(crate) fn choose_overload(
        &mut self,
        overloads: Overloads<'a>,
        args: &[Expr<'a>],
    ) -> Result<Choice<'a>, Failure<'a>> {
        let mut best: SmallVec<[Choice<'a>; 2]> = SmallVec::new();
        let mut misfits = Vec::new();
        let is_scored = overloads.candidates.len() > 1
            && overloads.candidates.iter().any(|member| !self.is_core(member.reference.decl));
        let key = |choice: &Choice<'a>| (choice.score, choice.cost);
        for &member in overloads.candidates {
            if self.is_hidden_by_language(member.reference.decl) {
                continue;
            }
            match self.try_candidate(member, overloads, args, is_scored) {
                Ok(choice) if best.first().is_some_and(|first| key(&choice) > key(first)) => {}
                Ok(choice) => {
                    best.retain(|other| key(other) == key(&choice));
                    best.push(choice);
                }
                Err(misfit) if best.is_empty() => misfits.push((member.reference, misfit)),
                Err(_) => {}
            }
        }
        match best[..] {
            [] => Err(Failure::NoneFits(misfits)),
            [only] => Ok(only),
            _ => self.break_tie(&mut best, args.len()),
        }
    }

    fn try_candidate(
        &mut self,
        member: Member<'a>,
        overloads: Overloads<'a>,
        args: &[Expr<'a>],
        is_scored: bool,
    ) -> Result<Choice<'a>, Misfit> {
        let decl = member.reference.decl;
        let (grouped, last_written) = (self.group_arguments(decl, args), args.len().checked_sub(1));
        let args = grouped.as_deref().unwrap_or(args);
        let syntax = self.param_syntax(decl);

        if args.len() > syntax.len() || !syntax[args.len()..].iter().all(has_default) {
            return Err(Misfit::Arity);
        }
        let callee = match self.decls[decl].kind {
            Kind::Template => self.deduce_function(decl, overloads.explicit, args)?,
            _ if self.decls[decl].params.is_empty() && overloads.explicit.is_none() => member.reference,
            _ => self.infer_callee(member.reference, overloads.explicit.unwrap_or_default(), args)?,
        };
        let signature = self.signature(callee.decl);
        let (mut cost, mut score) = (0, 0);
        if is_scored && !self.cx.rules.is_hlsl() {
            score = self.slang_inference_score(decl, overloads.explicit.map_or(0, <[Ty]>::len)).into();
        }
        for (index, (param, arg)) in signature.explicit_params().iter().zip(args).enumerate() {
            let wanted = self.substitute(param.ty, callee.args);
            let own_cost = self.argument_cost(Param { ty: wanted, ..*param }, arg).ok_or(
                last_written.map_or(Misfit::Arity, |last| Misfit::Argument { index: index.min(last), wanted }),
            )?;
            cost += own_cost;
            if is_scored && !self.cx.rules.is_hlsl() {
                let is_input = matches!(param.mode, Mode::In | Mode::ConstRef);
                score += u64::from(self.slang_score(arg, wanted).filter(|_| is_input).unwrap_or(own_cost));
            } else if is_scored {
                score += if param.mode == Mode::Out { 0 } else { self.hlsl_score(arg.ty, wanted) };
                score +=
                    if matches!(param.mode, Mode::Out | Mode::InOut) { self.hlsl_score(wanted, arg.ty) } else { 0 };
            }
        }
        // Of a `const` method and its twin, a writable object takes the one that may write.
        if let Some(this) = overloads.this.filter(|_| {
            signature.has_this && self.cx.rules.mutable_this && overloads.candidates.len() > 1 && !self.is_core(decl)
        }) {
            cost += u32::from((signature.params[0].mode == Mode::In) == self.why_not_writable(this).is_none());
        }
        Ok(Choice { callee, cost, score, member })
    }

    fn argument_cost(&mut self, param: Param<'a>, arg: &Expr<'a>) -> Option<u32> {
        // Where an intrinsic has both signs, as `InterlockedMax` does, DXC takes a literal as unsigned unless it is negative.
        if let (Ty::LITERAL_INT, Ty::UINT, ExprKind::Number(number)) = (arg.ty, param.ty, arg.kind)
            && number.to_int() >= 0
            && self.is_core_param(param)
        {
            return Some(0);
        }
        if arg.ty == param.ty || matches!(param.mode, Mode::In | Mode::ConstRef) {
            // An intrinsic such as `mul` would sooner truncate a vector than take a `float2x2` for one.
            let reshapes = matches!(
                (self.kind(arg.ty), self.kind(param.ty)),
                (TyKind::Matrix(..), TyKind::Vector(..)) | (TyKind::Vector(..), TyKind::Matrix(..))
            );
            let penalty = if reshapes && self.is_core_param(param) { 2 * cost::TRUNCATION } else { 0 };
            return self.conversion_cost(arg, param.ty).map(|cost| cost + penalty);
        }
        let is_numeric = self.numeric(arg.ty).is_some() && self.numeric(param.ty).is_some();
        match param.mode {
            _ if self.is_interface_value(arg.ty) || self.is_interface_value(param.ty) => None,
            _ if !self.cx.rules.converting_out_arguments
                && is_numeric
                && ![arg.ty, param.ty].iter().all(|&ty| {
                    let element = self.element_of(ty);
                    self.as_scalar(element).is_none_or(|it| it.is_integer())
                })
                && !self.is_core_param(param) =>
            {
                None
            }
            _ if !is_numeric => self.conversion_cost(arg, param.ty).filter(|&cost| cost < cost::PROMOTION),
            Mode::Ref => None,
            _ => self.conversion_cost(&Expr { ty: param.ty, ..*arg }, arg.ty),
        }
    }

    fn is_core_param(&self, param: Param<'a>) -> bool {
        param.decl.is_some_and(|decl| self.is_core(decl))
    }

    fn infer_callee(
        &mut self,
        generic: DeclRef<'a>,
        explicit: &[Ty],
        args: &[Expr<'a>],
    ) -> Result<DeclRef<'a>, Misfit> {
        let bindings = self.bind_arguments(generic, explicit, args)?;
        let all = self.solve(bindings).map_err(Misfit::Inference)?;
        Ok(DeclRef { decl: generic.decl, args: self.slice(&all) })
    }

    /// What the explicit generic arguments and the types of the arguments say.
    pub(crate) fn bind_arguments(
        &mut self,
        generic: DeclRef<'a>,
        explicit: &[Ty],
        args: &[Expr<'a>],
    ) -> Result<Bindings<'a>, Misfit> {
        let params = self.decls[generic.decl].params;
        let widened = self.element_as_shape(generic.decl, explicit, args);
        let explicit = widened.as_ref().map_or(explicit, std::slice::from_ref);
        // A pack that is given no explicit argument is inferred.
        let reaches_pack = params.iter().take(explicit.len()).any(|&param| self.is_pack_param(param));
        let explicit =
            &if reaches_pack { self.group_generic_arguments(generic.decl, explicit) } else { explicit.into() };
        if explicit.len() > params.len()
            || !params.iter().zip(explicit).all(|(&param, &argument)| self.fits_param(param, argument))
        {
            return Err(Misfit::GenericArguments);
        }
        let mut bindings = Bindings::new(self, generic.decl, generic.args);
        for (slot, &argument) in bindings.slots.iter_mut().zip(explicit) {
            *slot = Slot::Exact(argument);
        }
        for (param, arg) in self.signature(generic.decl).explicit_params().iter().zip(args) {
            let is_loose = matches!(param.mode, Mode::In | Mode::ConstRef)
                || param.mode == Mode::Out && self.is_core(generic.decl);
            let is_wide_literal =
                matches!(arg.kind, ExprKind::Number(number) if arg.ty == Ty::LITERAL_INT && number.to_int() >> 32 > 0);
            let actual = if is_wide_literal { self.settle(*arg).ty } else { arg.ty };
            let actual = self
                .buffer_content(actual)
                .filter(|_| self.is_core(generic.decl) && self.is_opaque_param(param.ty))
                .unwrap_or(actual);
            self.unify(param.ty, actual, &mut bindings, is_loose);
        }
        Ok(bindings)
    }

    /// The library has one `T` for every shape where Slang has `<T, N>`, so `sin<float>(v)` names the element.
    fn element_as_shape(&mut self, generic: DeclId, explicit: &[Ty], args: &[Expr<'a>]) -> Option<Ty> {
        let (&element, _) =
            explicit.split_first().filter(|_| self.is_core(generic) && self.decls[generic].params.len() == 1)?;
        let constraint = *self.constraints(generic).first()?;
        self.class_of_interface(constraint.bound).filter(|class| class.any_shape)?;
        self.numeric(element).filter(|numeric| numeric.element == element)?;
        let params = self.signature(generic).explicit_params().iter().zip(args);
        let mut shaped = params.filter(|(param, _)| param.ty == constraint.subject).map(|(_, arg)| arg.ty);
        let like = shaped.find(|&ty| self.numeric(ty).is_some_and(|numeric| numeric.element != ty))?;
        Some(self.with_element(like, element))
    }

    fn break_tie(&mut self, tied: &mut [Choice<'a>], arg_count: usize) -> Result<Choice<'a>, Failure<'a>> {
        let mut keys: SmallVec<[_; 4]> =
            tied.iter().map(|&choice| (self.preference(choice, arg_count), choice)).collect();
        keys.sort_by_key(|&(key, _)| key);
        let (key, mut winner) = keys[0];
        for &(_, rival) in keys[1..].iter().take_while(|&&(other, _)| other == key) {
            let [a, b] = [winner, rival].map(|choice| choice.member.reference.decl);
            match (self.is_as_specific(winner, rival), self.is_as_specific(rival, winner)) {
                (false, true) => winner = rival,
                (true, false) => {}
                // A prototype and its definition, or the library's own overloads, which agree where they overlap.
                _ if a == b || self.is_core(a) || self.is_prototype(a) || self.is_prototype(b) => {}
                _ => return Err(Failure::Ambiguous([winner.callee, rival.callee])),
            }
        }
        Ok(winner)
    }

    fn is_prototype(&self, decl: DeclId) -> bool {
        self.has(decl, Attr::Extern) || self.function_syntax(decl).is_some_and(|function| function.body.is_none())
    }

    /// Lower is better.
    fn preference(&mut self, choice: Choice<'a>, arg_count: usize) -> (bool, bool, Reverse<i64>, u16, usize, usize) {
        let decl = choice.member.reference.decl;
        let rank = self.modifier(decl, Attr::OverloadRank).and_then(|modifier| match modifier.args.first()?.kind {
            Syntax::Int { value, .. } => Some(value as i64),
            Syntax::Unary(_, &verlan_syntax::ast::Expr { kind: Syntax::Int { value, .. }, .. }) => {
                Some(-(value as i64))
            }
            _ => None,
        });
        // Templates are ordered by how specialised they are, and C++ has no closer or farther overloads.
        let generic_count = if self.is_template(decl) { 1 } else { self.decls[decl].params.len() };
        let is_free_hlsl = self.is_hlsl_decl(decl) && !self.is_type_scope(self.container(decl));
        (
            !self.is_accessible(decl),
            self.is_core(decl),
            Reverse(rank.unwrap_or(0)),
            if is_free_hlsl { 0 } else { choice.member.distance },
            generic_count,
            self.param_syntax(decl).len().abs_diff(arg_count),
        )
    }

    /// Whether `other` accepts everything that `choice` does.
    fn is_as_specific(&mut self, choice: Choice<'a>, other: Choice<'a>) -> bool {
        let (own, general) = (choice.member.reference.decl, other.member.reference);
        let (container, other_container) = (self.container(own), self.container(general.decl));
        if container != other_container
            && [container, other_container]
                .iter()
                .all(|&it| matches!(self.decls[it].kind, Kind::Extension | Kind::Interface))
        {
            let ty = self.self_type(container);
            return self.within(container, |checker| match checker.decls[other_container].kind {
                Kind::Extension => checker.match_extension(other_container, ty).is_some(),
                _ => checker
                    .supertypes(ty)
                    .iter()
                    .any(|&it| matches!(checker.kind(it), TyKind::Interface(it) if it.decl == other_container)),
            });
        }
        let (params, general_params) =
            (self.signature(own).explicit_params(), self.signature(general.decl).explicit_params());
        let mut bindings = Bindings::new(self, general.decl, general.args);
        for (param, pattern) in params.iter().zip(general_params) {
            self.unify(pattern.ty, param.ty, &mut bindings, false);
        }
        let own_params =
            &self.decls[own].identity[choice.member.reference.args.len().min(self.decls[own].identity.len())..];
        for (slot, &param) in bindings.slots.iter_mut().zip(own_params).filter(|(slot, _)| **slot == Slot::Unknown) {
            *slot = Slot::Exact(param);
        }
        self.within(own, |checker| {
            let Ok(args) = checker.solve(bindings) else { return false };
            params.iter().zip(general_params).all(|(param, pattern)| {
                if checker.is_template(general.decl) {
                    return pattern.ty == Ty::ERROR || checker.is_covered(pattern.ty, &args, param.ty);
                }
                let accepted = checker.substitute(pattern.ty, &args);
                checker.is_subtype(param.ty, accepted)
            })
        })
    }
}

pub(crate) fn has_default(param: &verlan_syntax::ast::Decl<'_>) -> bool {
    matches!(param.kind, DeclKind::Variable(variable) if variable.init.is_some())
}
