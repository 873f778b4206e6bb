//! Implicit conversions and casts: whether one exists, what it costs, and the tree that performs it.

use verlan_base::{Attr, Diagnostic, Scalar, Span};

use crate::checker::error_expr;
use crate::entity::Overloads;
use crate::numeric::Shape;
use crate::tree::{Expr, ExprKind};
use crate::ty::{DeclRef, Flavor, Ty, TyKind};
use crate::{Checker, codes};

/// Overload resolution adds these up and takes the lowest.
pub(crate) mod cost {
    pub const LITERAL: u32 = 1;
    pub const SPLAT: u32 = 4;
    pub const DEREFERENCE: u32 = 10;
    pub const FITTING_LITERAL: u32 = 25;
    pub const UPCAST: u32 = 50;
    pub const FROM_BOOL: u32 = 120;
    pub const PROMOTION: u32 = 150;
    pub const SIGN_PROMOTION: u32 = 200;
    pub const TO_UNSIGNED: u32 = 250;
    pub const TO_SIGNED: u32 = 300;
    pub const TO_FLOAT: u32 = 400;
    pub const NARROWING: u32 = 450;
    pub const TO_OTHER_FLOAT: u32 = 500;
    pub const GENERAL: u32 = 900;
    pub const TRUNCATION: u32 = 10_000;
}

#[derive(Clone, Copy)]
enum Plan<'a> {
    Identity,
    /// One `Convert` node.
    Convert {
        truncates: bool,
    },
    Zero,
    Flatten,
    List,
    Items,
    ToInterface,
    /// Of a lambda: its call, and the result that is wanted.
    Adapt(crate::ty::DeclId, Ty),
    HasValue,
    /// These three take a step and then convert what is left.
    Content,
    Base(Ty),
    Optional(Ty),
    OtherOptional(Ty),
    Constructor(DeclRef<'a>),
    Operator(DeclRef<'a>),
}

impl<'a> Checker<'a> {
    pub(crate) fn coerce(&mut self, value: Expr<'a>, to: Ty) -> Expr<'a> {
        if value.ty == to {
            return value;
        }
        if value.ty == Ty::LIST {
            return self.list_as(value, to);
        }
        // The commonest conversions have nothing to plan or to warn of.
        if let (Ty::LITERAL_FLOAT, Ty::FLOAT) | (Ty::LITERAL_INT, Ty::FLOAT | Ty::INT | Ty::UINT) = (value.ty, to) {
            return self.converted(value, to);
        }
        match self.plan(&value, to, false) {
            Some((plan, _)) => self.perform(plan, value, to, false),
            None => {
                let message = format!("expected `{}`, found `{}`", self.type_name(to), self.type_name(value.ty));
                let error = Diagnostic::error(codes::TYPE_MISMATCH, value.span, message);
                let help = match (self.kind(value.ty), self.kind(to)) {
                    _ if self.plan(&value, to, true).is_some() => {
                        Some(format!("cast it with `({})`", self.type_name(to)))
                    }
                    (TyKind::Vector(..), TyKind::Vector(..)) => {
                        Some(format!("give the other elements too: `{}(value, ..)`", self.type_name(to)))
                    }
                    _ => None,
                };
                self.report(Diagnostic { help, ..error });
                error_expr(value.span)
            }
        }
    }

    pub(crate) fn try_cast_to(&mut self, value: Expr<'a>, to: Ty, span: Span) -> Option<Expr<'a>> {
        let (plan, _) = self.plan(&value, to, true)?;
        Some(Expr { span, ..self.perform(plan, value, to, true) })
    }

    pub(crate) fn cast(&mut self, value: Expr<'a>, to: Ty, span: Span) -> Expr<'a> {
        self.try_cast_to(value, to, span).unwrap_or_else(|| {
            self.fail(
                codes::TYPE_MISMATCH,
                span,
                format!("cannot cast `{}` to `{}`", self.type_name(value.ty), self.type_name(to)),
            )
        })
    }

    pub(crate) fn conversion_cost(&mut self, value: &Expr<'a>, to: Ty) -> Option<u32> {
        self.plan(value, to, false).map(|(_, cost)| cost)
    }

    pub(crate) fn is_convertible(&mut self, from: Ty, to: Ty, implicit: bool) -> bool {
        self.plan(&Expr { kind: ExprKind::Default, ty: from, span: Span::NONE }, to, !implicit).is_some()
    }

    /// Gives a literal the type that it has where nothing else decides.
    pub(crate) fn settle(&mut self, value: Expr<'a>) -> Expr<'a> {
        let ty = match (value.ty, value.kind) {
            (Ty::LITERAL_INT, ExprKind::Number(number)) => {
                Ty::scalar(crate::expr::smallest_integer(number.to_int(), false))
            }
            _ => self.settled(value.ty),
        };
        self.coerce(value, ty)
    }

    fn plan(&mut self, value: &Expr<'a>, to: Ty, explicit: bool) -> Option<(Plan<'a>, u32)> {
        let from = value.ty;
        if from == to || from == Ty::ERROR || to == Ty::ERROR {
            return Some((Plan::Identity, 0));
        }
        let (from_base, to_base) = (self.enum_base(from), self.enum_base(to));
        if let (Some(source), Some(target)) = (self.numeric(from_base), self.numeric(to_base)) {
            if !explicit && (to != to_base || self.is_scoped_hlsl_enum(from)) {
                return None;
            }
            let (shape, truncates) = self.shape_cost(source.shape, target.shape, explicit)?;
            let element = self.element_cost(value, source.element, target.element, explicit)?;
            return Some((
                Plan::Convert { truncates },
                shape + element + if from == from_base { 0 } else { cost::UPCAST },
            ));
        }
        const SAME_STORAGE: Plan<'static> = Plan::Convert { truncates: false };
        let simple = match (self.kind(from), self.kind(to)) {
            _ if from == Ty::LIST => {
                return self.attempt(|checker| checker.list_as(*value, to)).map(|_| (Plan::List, cost::DEREFERENCE));
            }
            _ if let Some(items) = self.paired_items(value, to) => {
                let costs = items.iter().map(|(item, ty)| self.conversion_cost(item, *ty));
                return costs.sum::<Option<u32>>().map(|cost| (Plan::Items, cost));
            }
            _ if from == Ty::NONE => return self.optional_payload(to).map(|_| (Plan::Zero, cost::PROMOTION)),
            (_, TyKind::Pointer(..)) if from == Ty::NULL => Some((Plan::Zero, cost::PROMOTION)),
            (TyKind::Untyped(_) | TyKind::Void, _) => return None,
            _ if self.is_same_type(from, to) => Some((SAME_STORAGE, cost::LITERAL)),
            (_, TyKind::Vector(element, _)) if element == from => Some((SAME_STORAGE, cost::SPLAT)),
            (TyKind::Array(element, Some(count)), TyKind::Struct(it))
                if it.args == [element, count] && self.is_mesh_output(to) =>
            {
                Some((SAME_STORAGE, cost::LITERAL))
            }
            (TyKind::Array(a, Some(_)), TyKind::Array(b, None)) if a == b => {
                Some((Plan::Identity, cost::FITTING_LITERAL))
            }
            _ if self.pointer_converts(from, to, explicit) => Some((SAME_STORAGE, cost::PROMOTION)),
            (_, TyKind::Scalar(..)) if explicit && self.is_generic_enum(from) => Some((SAME_STORAGE, 0)),
            (TyKind::Scalar(..), _) if explicit && self.is_generic_enum(to) => Some((SAME_STORAGE, 0)),
            (TyKind::Pointer(..), TyKind::Scalar(scalar, _)) if explicit || scalar == Scalar::Bool => {
                Some((SAME_STORAGE, cost::TO_FLOAT))
            }
            (TyKind::Scalar(scalar, _), TyKind::Pointer(..)) if explicit && scalar.is_integer() => {
                Some((SAME_STORAGE, 0))
            }
            (_, TyKind::Interface(_) | TyKind::Conjunction(_)) if self.is_subtype(from, to) => {
                Some((Plan::ToInterface, cost::UPCAST))
            }
            _ if let Some((call, result)) = self.call_to_adapt(from, to) => {
                Some((Plan::Adapt(call, result), cost::TO_FLOAT))
            }
            _ if to == Ty::BOOL && self.optional_payload(from).is_some() => Some((Plan::HasValue, cost::TO_FLOAT)),
            _ => None,
        };
        simple.or_else(|| self.plan_in_steps(value, to, explicit)).or_else(|| self.plan_flat(from, to, explicit))
    }

    fn plan_in_steps(&mut self, value: &Expr<'a>, to: Ty, explicit: bool) -> Option<(Plan<'a>, u32)> {
        let from = value.ty;
        let opaque = |ty: Ty| Expr { kind: ExprKind::Default, ty, span: value.span };
        if let Some(content) = self.buffer_content(from)
            && let Some((_, rest)) = self.plan(&opaque(content), to, explicit)
        {
            return Some((Plan::Content, rest + cost::DEREFERENCE));
        }
        if let Some(base) = self.base_struct(from).filter(|&base| self.is_subtype(base, to)) {
            return self.plan(&opaque(base), to, explicit).map(|(_, rest)| (Plan::Base(base), rest + cost::UPCAST));
        }
        if let (Some(had), Some(wanted)) = (self.optional_payload(from), self.optional_payload(to))
            && wanted != from
            && let Some((_, rest)) = self.plan(&opaque(had), wanted, false)
        {
            return Some((Plan::OtherOptional(wanted), rest + cost::UPCAST));
        }
        if let Some(payload) = self.optional_payload(to)
            && let Some((_, rest)) = self.plan(value, payload, false)
        {
            return Some((Plan::Optional(payload), rest + cost::PROMOTION));
        }
        self.converting_constructor(value, to).or_else(|| self.conversion_operator(from, to))
    }

    fn converting_constructor(&mut self, value: &Expr<'a>, to: Ty) -> Option<(Plan<'a>, u32)> {
        if !matches!(self.kind(to), TyKind::Struct(_)) || self.is_converting {
            return None;
        }
        let mut overloads = self.constructors(to, value.span);
        let is_implicit = |decl| {
            self.has(decl, Attr::ImplicitConversion) || !self.is_core(decl) && self.param_syntax(decl).len() == 1
        };
        let implicit: Vec<_> =
            overloads.candidates.iter().copied().filter(|member| is_implicit(member.reference.decl)).collect();
        overloads.candidates = self.slice(&implicit);
        // One user-defined conversion at most, or two types could convert through each other for ever.
        self.is_converting = true;
        let choice = self.choose_overload(overloads, &[*value]);
        self.is_converting = false;
        let choice = choice.ok()?;
        let stated = self.modifier(choice.callee.decl, Attr::ImplicitConversion).and_then(|modifier| {
            match modifier.args.first()?.kind {
                verlan_syntax::ast::ExprKind::Int { value, .. } => Some(value as u32),
                _ => None,
            }
        });
        Some((Plan::Constructor(choice.callee), choice.cost + stated.unwrap_or(cost::GENERAL)))
    }

    fn conversion_operator(&mut self, from: Ty, to: Ty) -> Option<(Plan<'a>, u32)> {
        if !matches!(self.kind(from), TyKind::Struct(it) if !self.is_core(it.decl))
            && self.intrinsic_type(from).is_none_or(|(name, _)| name != "pointer")
        {
            return None;
        }
        let operators = self.members_named(from, self.word("operator")).iter().filter_map(|member| {
            let operator = match self.is_template(member.reference.decl) {
                true => self.deduce_function(member.reference.decl, Some(self.slice(&[to])), &[]).ok()?,
                false => member.reference,
            };
            // A conversion between numbers may follow.
            let result = Expr { kind: ExprKind::Default, ty: self.signature(operator.decl).result, span: Span::NONE };
            let may_follow = result.ty == to || self.numeric(result.ty).is_some() && self.numeric(to).is_some();
            let rest = may_follow.then(|| self.conversion_cost(&result, to))??;
            Some((Plan::Operator(operator), cost::GENERAL + rest))
        });
        operators.min_by_key(|&(_, cost)| cost)
    }

    /// HLSL casts between any two aggregates leaf by leaf, and both languages fill one from a scalar.
    fn plan_flat(&mut self, from: Ty, to: Ty, explicit: bool) -> Option<(Plan<'a>, u32)> {
        let is_array = |ty: Ty| matches!(self.kind(ty), TyKind::Array(..));
        let is_lenient = self.cx.rules.implicit_flat_conversions || is_array(from) && is_array(to);
        if !self.cx.rules.flat_initializers || !(explicit || is_lenient) {
            return None;
        }
        let (have, need) = (self.leaf_count(from)?, self.leaf_count(to)?);
        let is_scalar = self.numeric(from).is_some() && have == 1;
        let is_plain = self.is_plain_data(from) && self.is_plain_data(to);
        let fits = match explicit {
            true if self.is_plain_data(from) => {
                is_plain && (is_scalar || have >= need) || is_scalar && !self.parts(to).is_empty()
            }
            // Two lone leaves have only the conversion that is being planned.
            true if self.parts(from).is_empty() && self.parts(to).is_empty() => false,
            true => have == need && self.intrinsic_type(to).is_none() && !is_plain && !self.is_plain_data(to),
            false => is_plain && have == need && self.numeric(from).is_none() && self.numeric(to).is_none(),
        };
        fits.then_some((Plan::Flatten, cost::GENERAL))
    }

    fn shape_cost(&self, from: Shape, to: Shape, explicit: bool) -> Option<(u32, bool)> {
        let (have, need) = (self.element_count(from), self.element_count(to));
        let is_flat = |rows: Ty, columns: Ty| self.as_int(rows) == Some(1) || self.as_int(columns) == Some(1);
        let shrinks = match (from, to) {
            _ if from == to => return Some((0, false)),
            _ if from == Shape::Scalar || have == Some(1) => {
                return Some((cost::SPLAT * if matches!(to, Shape::Matrix(..)) { 2 } else { 1 }, false));
            }
            _ if have.is_none() || need.is_none() => return explicit.then_some((0, false)),
            (Shape::Matrix(r, c), Shape::Matrix(s, d)) => {
                self.as_int(s) <= self.as_int(r) && self.as_int(d) <= self.as_int(c)
            }
            (Shape::Vector(_), Shape::Matrix(..)) | (Shape::Matrix(..), Shape::Vector(_)) if have == need => {
                return (explicit || self.cx.rules.truncation).then_some((cost::TO_OTHER_FLOAT, false));
            }
            (Shape::Vector(_), Shape::Matrix(rows, columns)) | (Shape::Matrix(rows, columns), Shape::Vector(_)) => {
                need < have && (need == Some(1) || is_flat(rows, columns))
            }
            _ => need < have,
        };
        let dropped = (have? - need?).max(0) as u32;
        (shrinks && (explicit || self.cx.rules.truncation)).then_some((cost::TRUNCATION + dropped, true))
    }

    fn element_cost(&mut self, value: &Expr<'a>, from: Ty, to: Ty, explicit: bool) -> Option<u32> {
        let (TyKind::Scalar(source, source_flavor), TyKind::Scalar(target, target_flavor)) =
            (self.kind(from), self.kind(to))
        else {
            let is_allowed = explicit || self.as_scalar(from).is_some() || self.is_same_type(from, to);
            return if from == to { Some(0) } else { is_allowed.then_some(cost::GENERAL) };
        };
        let widens = target.bits() > source.bits();
        let is_same_family = source.is_float() == target.is_float() && source != Scalar::Bool && target != Scalar::Bool;
        let fits = matches!(value.kind, ExprKind::Number(number) if number.convert(target).to_int() == number.to_int());
        let is_literal = source_flavor == Flavor::Literal || fits && source.is_integer();
        let second_choice = u32::from(target_flavor == Flavor::Address);
        Some(
            second_choice
                + match () {
                    _ if from == to => return Some(0),
                    _ if source == target => {
                        cost::LITERAL + u32::from(source_flavor == Flavor::Literal && target_flavor != Flavor::Plain)
                    }
                    _ if is_literal && is_same_family => {
                        cost::FITTING_LITERAL
                            + u32::from(target.bits() != 32) * 2
                            + u32::from(!target.is_signed_integer())
                            + u32::from(target.bits() < 32) * 4
                    }
                    _ if target == Scalar::Bool => cost::GENERAL + 1,
                    _ if source == Scalar::Bool && target == Scalar::I32 => cost::FROM_BOOL,
                    _ if source == Scalar::Bool => {
                        cost::TO_FLOAT + u32::from(target.is_float()) + u32::from(target.bits() != 32) * 2
                    }
                    _ if source.is_float() && !target.is_float() => {
                        cost::GENERAL + u32::from(target != Scalar::I32) + u32::from(target.bits() != 32)
                    }
                    _ if source.is_float() => {
                        if widens {
                            cost::PROMOTION + target.bits() / 32
                        } else {
                            cost::GENERAL - 1 - target.bits() / 32
                        }
                    }
                    _ if target.is_float() => {
                        if target == Scalar::F32 && target_flavor == Flavor::Plain {
                            cost::TO_FLOAT
                        } else {
                            cost::TO_OTHER_FLOAT + target.bits() / 32
                        }
                    }
                    _ if target.bits() < source.bits() => {
                        cost::NARROWING + u32::from(source.is_signed_integer() != target.is_signed_integer())
                    }
                    _ if source.is_signed_integer() == target.is_signed_integer() => {
                        cost::PROMOTION + target.bits() / 16
                    }
                    _ if source.is_signed_integer() => cost::TO_UNSIGNED + target.bits() / 16,
                    _ if widens => cost::SIGN_PROMOTION + target.bits() / 16,
                    _ => cost::TO_SIGNED,
                },
        )
    }

    fn perform(&mut self, plan: Plan<'a>, value: Expr<'a>, to: Ty, explicit: bool) -> Expr<'a> {
        let span = value.span;
        let finish = |checker: &mut Self, step: Expr<'a>| {
            if explicit { checker.cast(step, to, span) } else { checker.coerce(step, to) }
        };
        let kind = match plan {
            Plan::Identity => return if to == Ty::ERROR { error_expr(span) } else { value },
            Plan::Convert { truncates } => {
                if let (ExprKind::Number(number), Some(scalar)) = (value.kind, self.as_scalar(to))
                    && !explicit
                    && scalar.is_integer()
                    && number.scalar.is_float()
                    && number.to_float().fract() != 0.0
                {
                    let message = format!("this number loses its fraction as `{}`", self.type_name(to));
                    self.warning(codes::TRUNCATION, span, message);
                }
                if truncates && !explicit {
                    let message = format!("`{}` is truncated to `{}`", self.type_name(value.ty), self.type_name(to));
                    self.report(
                        Diagnostic::warning(codes::TRUNCATION, span, message)
                            .help("a cast or a swizzle says that this is meant"),
                    );
                }
                return self.converted(value, to);
            }
            Plan::Zero => ExprKind::Zero,
            Plan::Flatten if matches!(value.kind, ExprKind::Number(number) if number.bits == 0) => ExprKind::Zero,
            Plan::Flatten => return self.flatten_into(&[value], to, span),
            Plan::List => return self.list_as(value, to),
            Plan::Items => {
                let items = self.paired_items(&value, to).unwrap_or_default();
                let items: Vec<_> = items.into_iter().map(|(item, ty)| self.coerce(item, ty)).collect();
                ExprKind::Aggregate(self.slice(&items))
            }
            Plan::ToInterface => {
                let value = self.settle(value);
                let value = self.for_interface(value, to);
                ExprKind::ToInterface(self.alloc(value))
            }
            Plan::Adapt(call, result) => {
                let adapted = self.adapted(value, call, result);
                return finish(self, adapted);
            }
            Plan::HasValue => return self.has_value(value),
            Plan::Content => return finish(self, self.look_through_buffer(value)),
            Plan::Base(base) => {
                return finish(self, Expr { kind: ExprKind::Field(self.alloc(value), 0), ty: base, span });
            }
            Plan::Optional(payload) => {
                let value = self.coerce(value, payload);
                return self.some(value);
            }
            Plan::OtherOptional(payload) => return self.convert_optional(value, payload),
            Plan::Constructor(callee) => return self.finish_call(callee, None, &[value], span),
            Plan::Operator(callee) => {
                let result = self.finish_call(callee, Some(self.alloc(value)), &[], span);
                return finish(self, result);
            }
        };
        Expr { kind, ty: to, span }
    }

    /// An unchecked numeric conversion. A literal takes the new element type directly, so that it loses no precision.
    pub(crate) fn converted(&mut self, mut value: Expr<'a>, to: Ty) -> Expr<'a> {
        if matches!(value.ty, Ty::LITERAL_INT | Ty::LITERAL_FLOAT) {
            let element = if self.as_scalar(to).is_some() { to } else { self.element_of(to) };
            match value.kind {
                ExprKind::Number(_) => value.ty = element,
                ExprKind::Conditional { condition, then, otherwise } => {
                    let (then, otherwise) = (self.converted(*then, element), self.converted(*otherwise, element));
                    value = self.choose(*condition, then, otherwise, value.span);
                }
                _ => {}
            }
        }
        if value.ty == to {
            value
        } else {
            Expr { kind: ExprKind::Convert(self.alloc(value)), ty: to, span: value.span }
        }
    }

    /// What a constant buffer holds, if this is one.
    #[inline]
    pub(crate) fn look_through_buffer(&self, value: Expr<'a>) -> Expr<'a> {
        if matches!(self.kind(value.ty), TyKind::Struct(_)) { self.look_through_struct(value) } else { value }
    }

    #[inline(never)]
    fn look_through_struct(&self, value: Expr<'a>) -> Expr<'a> {
        match self.buffer_content(value.ty) {
            Some(ty) => {
                self.look_through_buffer(Expr { kind: ExprKind::Content(self.alloc(value)), ty, span: value.span })
            }
            None => value,
        }
    }

    pub(crate) fn constructors(&mut self, ty: Ty, span: Span) -> Overloads<'a> {
        let name = verlan_syntax::ast::Ident { name: self.word("__init"), span };
        Overloads { name, candidates: self.members_named(ty, name.name), this: None, explicit: None }
    }
}
