//! `T(..)`, `(T)x`, and the default value of a type.

use verlan_base::{BinaryOp, Diagnostic, Number, Scalar, Span};

use crate::checker::error_expr;
use crate::decl::{Kind, ROOT};
use crate::entity::Entity;
use crate::expr::Values;
use crate::infer::Bindings;
use crate::numeric::Numeric;
use crate::overload::Failure;
use crate::tree::{Body, Expr, ExprKind};
use crate::ty::{DeclId, DeclRef, Ty, TyKind};
use crate::{Checker, codes};

/// A base struct or a declared field, as an initialiser sees it.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub ty: Ty,
    pub field: Option<DeclRef<'a>>,
}

impl<'a> Checker<'a> {
    /// The type in `T(..)`. A generic struct without arguments takes them from its fields' values.
    pub(crate) fn constructed_type(&mut self, callee: Entity<'a>, args: &[Expr<'a>], span: Span) -> Ty {
        if let Entity::Generic(generic) = callee
            && matches!(self.decls[generic.decl].kind, Kind::Struct)
            && !self.ancestors(self.cx.decl).any(|scope| scope == generic.decl)
        {
            let own = self.self_type(generic.decl);
            let mut lists: Vec<Vec<Ty>> = Vec::new();
            for constructor in self.constructors(own, span).candidates {
                lists.push(
                    self.substituted_signature(constructor.reference).params.iter().map(|param| param.ty).collect(),
                );
            }
            lists.push(self.parts(own).iter().map(|part| part.ty).collect());
            let actual: Vec<Ty> = args.iter().map(|arg| arg.ty).collect();
            for patterns in lists.iter().filter(|patterns| patterns.len() == args.len()) {
                let mut bindings = Bindings::new(self, generic.decl, generic.args);
                self.unify_all(patterns, &actual, &mut bindings, true);
                if let Ok(all) = self.solve(bindings) {
                    return self.intern(TyKind::Struct(DeclRef { decl: generic.decl, args: self.slice(&all) }));
                }
            }
        }
        self.expect_type(callee, span)
    }

    pub(crate) fn cast_or_construct(&mut self, value: Expr<'a>, ty: Ty, span: Span) -> Expr<'a> {
        match self.kind(ty) {
            TyKind::Void => {
                let value = self.typed(value);
                self.sequence(value, Expr { kind: ExprKind::Zero, ty, span })
            }
            _ if self.cx.rules.flat_initializers || value.ty == Ty::ERROR => self.cast(value, ty, span),
            // `(S)0` is the traditional way to clear a struct.
            TyKind::Struct(_) | TyKind::Array(..) if is_zero(&value) && !self.is_convertible(value.ty, ty, false) => {
                self.default_expr(ty, span)
            }
            _ => self.construct(ty, &[value], span),
        }
    }

    pub(crate) fn construct(&mut self, ty: Ty, args: &[Expr<'a>], span: Span) -> Expr<'a> {
        if ty == Ty::ERROR {
            return error_expr(span);
        }
        if let Some(numeric) = self.numeric(ty)
            && let Some(value) = self.construct_numeric(ty, numeric, args, span)
        {
            return value;
        }
        if let &[only] = args
            && only.ty == ty
        {
            return only;
        }
        let constructors = self.constructors(ty, span);
        let failure = match self.choose_overload(constructors, args) {
            Ok(choice) => return self.finish_call(choice.callee, None, args, span),
            Err(failure) => failure,
        };
        let has_own = constructors.candidates.iter().any(|member| member.distance == 0);
        let list = Expr { kind: ExprKind::Aggregate(self.slice(args)), ty: Ty::LIST, span };
        match (self.kind(ty), args) {
            (_, &[only])
                if !matches!(failure, Failure::Ambiguous(_))
                    && let Some(value) = self.try_cast_to(only, ty, span) =>
            {
                return value;
            }
            (_, []) if !has_own || self.is_core_struct(ty) => return self.default_expr(ty, span),
            (TyKind::Struct(_), _) if !has_own && !self.cx.rules.is_hlsl() && self.intrinsic_type(ty).is_none() => {
                // Where no field takes it, a lone `0` clears the struct, as in `(S)0`.
                let first = self.parts(ty).first().map_or(ty, |part| part.ty);
                let clears = matches!(args, [zero] if is_zero(zero) && self.conversion_cost(zero, first).is_none());
                return if clears { self.default_expr(ty, span) } else { self.memberwise(ty, args, span) };
            }
            (TyKind::Array(..) | TyKind::Tuple(_), _) => return self.list_as(list, ty),
            _ => {}
        }
        if has_own {
            self.report_failure(failure, &self.type_name(ty), args, span);
            return error_expr(span);
        }
        let given = args.iter().map(|arg| self.type_name(arg.ty)).collect::<Vec<_>>().join(", ");
        self.fail(codes::NO_OVERLOAD, span, format!("cannot make a `{}` from `({given})`", self.type_name(ty)))
    }

    /// As in slangc, a generic one does not count.
    pub(crate) fn has_own_constructor(&self, decl: DeclId) -> bool {
        self.decls[decl]
            .children
            .iter()
            .map(|&member| &self.decls[member])
            .any(|member| matches!(member.kind, Kind::Constructor) && member.params.is_empty())
    }

    /// As `construct`, but with no arguments too a constructor must take them.
    pub(crate) fn construct_fully(&mut self, ty: Ty, args: &[Expr<'a>], span: Span) -> Expr<'a> {
        let has_own = matches!(self.kind(ty), TyKind::Struct(it) if self.has_own_constructor(it.decl));
        if args.is_empty() && !has_own { self.memberwise(ty, args, span) } else { self.construct(ty, args, span) }
    }

    fn is_core_struct(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), TyKind::Struct(it) if self.is_core(it.decl))
    }

    fn construct_numeric(&mut self, ty: Ty, numeric: Numeric, args: &[Expr<'a>], span: Span) -> Option<Expr<'a>> {
        match *args {
            [] if !self.cx.rules.is_hlsl() || self.is_in_instance() => {
                return Some(Expr { kind: ExprKind::Zero, ty, span });
            }
            // HLSL repeats a scalar in a cast, but not in a constructor.
            [only]
                if self.cx.rules.is_hlsl()
                    && !self.is_in_instance()
                    && numeric.element != ty
                    && self.as_scalar(only.ty).is_some() => {}
            [only] if let Some(value) = self.try_cast_to(only, ty, span) => return Some(value),
            _ => {}
        }
        let mut parts = Values::new();
        let mut total = Some(0);
        for &arg in args {
            let arg = self.look_through_buffer(arg);
            let base = self.enum_base(arg.ty);
            let (part, count) = match self.numeric(base) {
                Some(given) => {
                    let wanted = self.shaped(numeric.element, given.shape);
                    (self.converted(arg, wanted), self.element_count(given.shape))
                }
                None if arg.ty == numeric.element => (arg, Some(1)),
                None if arg.ty == numeric.element => (arg, Some(1)),
                None if arg.ty == Ty::LIST => {
                    return Some(self.list_as(Expr { kind: ExprKind::Aggregate(self.slice(args)), ..arg }, ty));
                }
                None if self.cx.rules.flat_initializers && self.is_plain_data(arg.ty) => (arg, self.leaf_count(arg.ty)),
                None => return None,
            };
            total = total.zip(count).map(|(total, count)| total + count);
            parts.push(part);
        }
        if let Some((given, wanted)) =
            total.zip(self.element_count(numeric.shape)).filter(|(given, wanted)| given != wanted)
        {
            // An extension may have added a constructor of this many.
            let constructors = self.constructors(ty, span);
            if !self.cx.rules.is_hlsl() && self.choose_overload(constructors, args).is_ok() {
                return None;
            }
            return Some(self.fail(
                codes::INITIALIZER_SIZE,
                span,
                format!("`{}` has {wanted} elements, but is given {given}", self.type_name(ty)),
            ));
        }
        Some(Expr { kind: ExprKind::Flatten(self.slice(&parts)), ty, span })
    }

    pub(crate) fn parts(&mut self, ty: Ty) -> Vec<Part<'a>> {
        let TyKind::Struct(it) = self.kind(ty) else { return Vec::new() };
        let mut parts: Vec<_> = self.base_struct(ty).map(|ty| Part { ty, field: None }).into_iter().collect();
        let layout = self.struct_layout(it.decl);
        for slot in layout.members {
            let ty =
                if slot.bits.is_some() { self.variable(slot.decl).ty } else { layout.fields[slot.field as usize].ty };
            parts.push(Part { ty: self.substitute(ty, it.args), field: Some(DeclRef { decl: slot.decl, ..it }) });
        }
        parts
    }

    /// The constructor that Slang gives a struct with none: an argument for each field, the base's first.
    fn memberwise(&mut self, ty: Ty, args: &[Expr<'a>], span: Span) -> Expr<'a> {
        let mut rest = args;
        let value = self.take_members(ty, &mut rest, span);
        match rest.first() {
            Some(extra) => self.fail(
                codes::INITIALIZER_SIZE,
                extra.span,
                format!("`{}` has no field for this value", self.type_name(ty)),
            ),
            None => value,
        }
    }

    /// Whether a constructor's last arguments of this type are optional: it is numbers, with no constructor to call.
    fn can_be_left_out(&mut self, ty: Ty) -> bool {
        match self.kind(ty) {
            TyKind::Array(element, Some(_)) => self.can_be_left_out(element),
            TyKind::Struct(it) if !self.is_core(it.decl) && !self.has_own_constructor(it.decl) => {
                self.fields(ty).iter().all(|field| self.can_be_left_out(field.ty))
            }
            TyKind::Scalar(..) | TyKind::Vector(..) | TyKind::Matrix(..) | TyKind::Enum(_) | TyKind::Pointer(..) => {
                true
            }
            _ => false,
        }
    }

    fn take_members(&mut self, ty: Ty, rest: &mut &[Expr<'a>], span: Span) -> Expr<'a> {
        let mut values = Vec::new();
        for part in self.parts(ty) {
            let has_default = part.field.is_some_and(|field| self.has_default(field.decl));
            values.push(match rest.split_first() {
                Some((next, _)) if part.field.is_none() && next.ty != part.ty => self.take_members(part.ty, rest, span),
                Some((&next, after)) if !self.is_hidden_part(ty, part) => {
                    *rest = after;
                    self.coerce(next, part.ty)
                }
                None if !has_default
                    && !self.is_hidden_part(ty, part)
                    && !self.can_be_left_out(part.ty)
                    && let Some(field) = part.field =>
                {
                    let message =
                        format!("`{}` needs a value for its field `{}`", self.type_name(ty), self.name(field.decl));
                    self.report(Diagnostic::error(codes::INITIALIZER_SIZE, span, message));
                    return error_expr(span);
                }
                _ => self.default_part(part, span),
            });
        }
        self.struct_value(ty, &values, span)
    }

    /// A field that is marked as less visible than its struct is no parameter of the memberwise constructor.
    pub(crate) fn is_hidden_part(&self, ty: Ty, part: Part<'a>) -> bool {
        let (TyKind::Struct(owner), Some(field)) = (self.kind(ty), part.field) else { return false };
        let has = |decl: DeclId, attr| self.has(decl, attr);
        use verlan_base::Attr::{Internal, Private, Public};
        has(field.decl, Private) || has(owner.decl, Public) && has(field.decl, Internal)
    }

    /// `values` has one for each of the struct's `parts`.
    pub(crate) fn struct_value(&mut self, ty: Ty, values: &[Expr<'a>], span: Span) -> Expr<'a> {
        let TyKind::Struct(it) = self.kind(ty) else { return error_expr(span) };
        let layout = self.struct_layout(it.decl);
        let (base, declared) = values.split_at(values.len() - layout.members.len());
        let mut stored = base.to_vec();
        for (slot, &value) in layout.members.iter().zip(declared) {
            let Some((offset, width)) = slot.bits else {
                stored.push(value);
                continue;
            };
            let storage = layout.fields[slot.field as usize].ty;
            let constant =
                |value: i128| Expr { kind: ExprKind::Number(Number::from_int(Scalar::U64, value)), ty: storage, span };
            let value = self.converted(value, storage);
            let masked = self.binary(BinaryOp::BitAnd, value, constant((1 << width) - 1), span);
            let mut bits = self.binary(BinaryOp::Shl, masked, constant(offset.into()), span);
            if stored.len() > slot.field as usize
                && let Some(earlier) = stored.pop()
            {
                bits = self.binary(BinaryOp::BitOr, earlier, bits, span);
            }
            stored.push(bits);
        }
        Expr { kind: ExprKind::Aggregate(self.slice(&stored)), ty, span }
    }

    pub(crate) fn default_part(&mut self, part: Part<'a>, span: Span) -> Expr<'a> {
        match part.field.filter(|field| self.has_default(field.decl)) {
            Some(field) => Expr { kind: ExprKind::Initializer(field), ty: part.ty, span },
            None => self.default_expr(part.ty, span),
        }
    }

    /// The value of `T()` for a concrete type.
    pub fn default_value(&mut self, ty: Ty) -> Body<'a> {
        self.within(ROOT, |checker| {
            let value = checker.default_expr(ty, Span::NONE);
            checker.body_of_value(value)
        })
    }

    pub(crate) fn default_expr(&mut self, ty: Ty, span: Span) -> Expr<'a> {
        let kind = if self.is_opaque_param(ty) { ExprKind::Default } else { ExprKind::Zero };
        self.implicit_value(ty, span).unwrap_or(Expr { kind, ty, span })
    }

    /// What a variable with no initialiser starts as, if its type has a default constructor or field defaults.
    pub(crate) fn implicit_value(&mut self, ty: Ty, span: Span) -> Option<Expr<'a>> {
        match self.kind(ty) {
            TyKind::Array(element, Some(length)) if self.as_int(length) != Some(0) => {
                let element = self.implicit_value(element, span)?;
                Some(Expr { kind: ExprKind::Aggregate(self.slice(&[element])), ty, span })
            }
            TyKind::Struct(it) if !self.cx.rules.is_hlsl() || self.is_core(it.decl) => {
                let mut constructors = self.constructors(ty, span);
                let own: Vec<_> = constructors
                    .candidates
                    .iter()
                    .copied()
                    .filter(|member| self.receiver(member.reference).is_none())
                    .collect();
                constructors.candidates = self.slice(&own);
                match self.choose_overload(constructors, &[]) {
                    Ok(choice) if choice.callee.decl != self.cx.decl => {
                        Some(self.finish_call(choice.callee, None, &[], span))
                    }
                    _ => self.field_defaults(ty, span),
                }
            }
            TyKind::Param(_) | TyKind::Associated(_) if !self.is_core(self.cx.decl) => {
                let bound = self.core_interface("IDefaultInitializable")?;
                self.declared_bounds(ty).contains(&bound).then_some(Expr { kind: ExprKind::Default, ty, span })
            }
            _ => None,
        }
    }

    /// A struct with each field at its default, if any has one.
    pub(crate) fn field_defaults(&mut self, ty: Ty, span: Span) -> Option<Expr<'a>> {
        let values: Vec<_> = self.parts(ty).into_iter().map(|part| self.default_part(part, span)).collect();
        values.iter().any(|value| !matches!(value.kind, ExprKind::Zero)).then(|| self.struct_value(ty, &values, span))
    }
}

fn is_zero(value: &Expr<'_>) -> bool {
    matches!(value.kind, ExprKind::Number(number) if number.bits == 0)
}
