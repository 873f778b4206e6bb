//! `{ .. }`: leaf by leaf in HLSL, and part by part in Slang.

use verlan_base::{Number, Scalar, Span};

use crate::checker::error_expr;
use crate::tree::{Expr, ExprKind};
use crate::ty::{Ty, TyKind};
use crate::{Checker, codes};

fn items<'a>(list: &Expr<'a>) -> Option<&'a [Expr<'a>]> {
    match list.kind {
        ExprKind::Aggregate(items) if list.ty == Ty::LIST => Some(items),
        _ => None,
    }
}

fn collect_leaves<'a>(list: &[Expr<'a>], leaves: &mut Vec<Expr<'a>>) {
    for item in list {
        match items(item) {
            Some(inner) => collect_leaves(inner, leaves),
            None => leaves.push(*item),
        }
    }
}

impl<'a> Checker<'a> {
    /// The list as a value of `ty`. If that is an unsized array, the result has its length.
    pub(crate) fn list_as(&mut self, list: Expr<'a>, ty: Ty) -> Expr<'a> {
        let span = list.span;
        let Some(items) = items(&list).filter(|_| ty != Ty::ERROR) else { return error_expr(span) };
        if self.cx.rules.flat_initializers {
            return self.flat_list(items, ty, span);
        }
        if let &[only] = items
            && only.ty == ty
        {
            return only;
        }
        let constructors = self.constructors(ty, span);
        let has_own = matches!(self.kind(ty), TyKind::Struct(_))
            && constructors.candidates.iter().any(|member| member.distance <= 1);
        if self.is_interface_value(ty) && items.is_empty() && !self.cx.rules.default_interface_values {
            return self.fail(codes::INITIALIZER_SIZE, span, "from Slang 2026 on, an interface value has no default");
        }
        if self.needs_constructor(ty) {
            return self.construct_fully(ty, items, span);
        }
        if items.is_empty() && !matches!(self.kind(ty), TyKind::Array(_, None)) {
            return self.default_expr(ty, span);
        }
        if has_own
            && (self.choose_overload(constructors, items).is_ok()
                || constructors.candidates.iter().any(|member| member.distance == 0))
            || self.is_opaque_param(ty)
        {
            return self.construct(ty, items, span);
        }
        if matches!(self.kind(ty), TyKind::Vector(..) | TyKind::Matrix(..))
            && items.iter().all(|item| item.ty != Ty::LIST)
            && let Some(value) = self.attempt(|checker| checker.construct(ty, items, span))
        {
            return value;
        }
        let mut rest = items;
        let value = self.take_parts(ty, &mut rest, span);
        match rest.first() {
            Some(extra) => {
                self.fail(codes::INITIALIZER_SIZE, extra.span, format!("too many values for `{}`", self.type_name(ty)))
            }
            None => value,
        }
    }

    /// Whether a list for this type is the arguments of a constructor, and never its fields with the rest left at zero.
    fn needs_constructor(&mut self, ty: Ty) -> bool {
        let TyKind::Struct(it) = self.kind(ty) else { return false };
        !self.is_core(it.decl)
            && (self.has_own_constructor(it.decl)
                || self.parts(ty).into_iter().any(|part| {
                    let mut element = part.ty;
                    while let TyKind::Array(inner, _) = self.kind(element) {
                        element = inner;
                    }
                    let has_default = part.field.is_some_and(|field| self.has_default(field.decl));
                    self.is_hidden_part(ty, part) && !has_default
                        || self.is_interface_value(element) && !has_default && !self.cx.rules.default_interface_values
                }))
    }

    /// One value of `ty` from the front of `rest`, which is not empty. Without braces, an aggregate takes as many as it needs.
    fn take_value(&mut self, ty: Ty, rest: &mut &[Expr<'a>], span: Span) -> Expr<'a> {
        let next = rest[0];
        let is_aggregate = match self.kind(ty) {
            TyKind::Array(..) | TyKind::Tuple(_) => true,
            TyKind::Struct(_) => !self.parts(ty).is_empty(),
            _ => false,
        };
        let is_scalar_for_vector =
            matches!(self.kind(ty), TyKind::Vector(..) | TyKind::Matrix(..)) && self.as_scalar(next.ty).is_some();
        if next.ty != Ty::LIST && (is_scalar_for_vector || is_aggregate && self.conversion_cost(&next, ty).is_none()) {
            return self.take_parts(ty, rest, span);
        }
        *rest = &rest[1..];
        self.coerce(next, ty)
    }

    fn take_or_default(&mut self, ty: Ty, rest: &mut &[Expr<'a>], span: Span) -> Expr<'a> {
        if rest.is_empty() { self.default_expr(ty, span) } else { self.take_value(ty, rest, span) }
    }

    fn take_parts(&mut self, ty: Ty, rest: &mut &[Expr<'a>], span: Span) -> Expr<'a> {
        let (element, count) = match self.kind(ty) {
            TyKind::Array(element, count) => (element, count),
            TyKind::Vector(element, count) => (element, Some(count)),
            TyKind::Matrix(element, rows, columns) => (self.intern(TyKind::Vector(element, columns)), Some(rows)),
            TyKind::Tuple(types) => {
                let values: Vec<_> = types.iter().map(|&ty| self.take_or_default(ty, rest, span)).collect();
                return self.tuple_of(&values, span);
            }
            TyKind::Struct(_) if self.intrinsic_type(ty).is_none() => {
                let values =
                    self.parts(ty).into_iter().map(|part| match rest.is_empty() || self.is_hidden_part(ty, part) {
                        true => self.default_part(part, span),
                        false if part.field.is_none() && ![part.ty, Ty::LIST].contains(&rest[0].ty) => {
                            self.take_parts(part.ty, rest, span)
                        }
                        false => self.take_value(part.ty, rest, span),
                    });
                let values: Vec<_> = values.collect();
                return self.struct_value(ty, &values, span);
            }
            _ => return self.take_or_default(ty, rest, span),
        };
        let known = count.and_then(|count| self.as_int(count)).map(|count| count as usize);
        let mut values = Vec::new();
        while !rest.is_empty() && known.is_none_or(|count| values.len() < count) {
            let before = rest.len();
            values.push(self.take_value(element, rest, span));
            if rest.len() == before && known.is_none() {
                break;
            }
        }
        let is_array = matches!(self.kind(ty), TyKind::Array(..));
        let missing = known.map_or(usize::from(count.is_some()), |count| count - values.len());
        let default = self.default_expr(element, span);
        values.extend(std::iter::repeat_n(default, if is_array { missing.min(1) } else { missing }));
        let ty = if count.is_some() { ty } else { self.sized_array(element, values.len() as i64, span) };
        Expr { kind: ExprKind::Aggregate(self.slice(&values)), ty, span }
    }

    fn sized_array(&mut self, element: Ty, length: i64, span: Span) -> Ty {
        let length = self.int(length);
        self.array_of(element, Some(length), span)
    }

    fn flat_list(&mut self, items: &[Expr<'a>], mut ty: Ty, span: Span) -> Expr<'a> {
        let mut values = Vec::with_capacity(items.len());
        collect_leaves(items, &mut values);
        let mut given = 0;
        for value in &mut values {
            if self.is_plain_data(ty) {
                *value = self.look_through_buffer(*value);
            }
            match self.initializer_leaves(value.ty) {
                _ if value.ty == Ty::ERROR => return error_expr(span),
                Some(count) => given += count,
                None => return self.fail(codes::TYPE_MISMATCH, value.span, "this cannot be part of an initialiser"),
            }
        }
        if let TyKind::Array(element, None) = self.kind(ty) {
            let each = self.initializer_leaves(element).unwrap_or(1).max(1);
            ty = self.sized_array(element, (given + each - 1) / each, span);
        }
        match self.initializer_leaves(ty) {
            _ if ty == Ty::ERROR => error_expr(span),
            Some(wanted) if wanted != given => self.fail(
                codes::INITIALIZER_SIZE,
                span,
                format!("`{}` has {wanted} elements, but is given {given}", self.type_name(ty)),
            ),
            _ => self.flatten_into(&values, ty, span),
        }
    }

    /// As `leaf_count`, but each bit-field is one.
    fn initializer_leaves(&mut self, ty: Ty) -> Option<i64> {
        match self.kind(ty) {
            TyKind::Array(element, length) => self.initializer_leaves(element)?.checked_mul(self.as_int(length?)?),
            TyKind::Struct(_) if self.intrinsic_type(ty).is_none() => {
                self.parts(ty).iter().map(|part| self.initializer_leaves(part.ty)).sum()
            }
            _ => self.leaf_count(ty),
        }
    }

    /// Fills `ty` with the leaves of `values`, of which there are enough, or one to repeat.
    pub(crate) fn flatten_into(&mut self, values: &[Expr<'a>], ty: Ty, span: Span) -> Expr<'a> {
        let is_simple = |checker: &mut Self, ty: Ty| {
            checker.is_plain_data(ty) && checker.initializer_leaves(ty) == checker.leaf_count(ty)
        };
        if values.len() > 1 && !is_simple(self, ty) || values.len() == 1 && !self.is_plain_data(values[0].ty) {
            return self.flatten_by_parts(values, ty, span);
        }
        let values: Vec<_> = values.iter().map(|&value| self.exact_literal(value)).collect();
        Expr { kind: ExprKind::Flatten(self.slice(&values)), ty, span }
    }

    /// A literal in its widest type, so that converting it to a leaf rounds once.
    fn exact_literal(&mut self, value: Expr<'a>) -> Expr<'a> {
        match (value.ty, value.kind) {
            (Ty::LITERAL_INT | Ty::LITERAL_FLOAT, ExprKind::Number(Number { scalar, .. })) => {
                Expr { ty: Ty::scalar(scalar), ..value }
            }
            _ => value,
        }
    }

    /// For aggregates with resources or bit-fields, whose leaves need checking or packing one by one.
    fn flatten_by_parts(&mut self, values: &[Expr<'a>], ty: Ty, span: Span) -> Expr<'a> {
        let (mut leaves, mut bindings) = (Vec::new(), Vec::new());
        for &value in values {
            if self.initializer_leaves(value.ty) == Some(1)
                && self.parts(value.ty).is_empty()
                && !matches!(self.kind(value.ty), TyKind::Array(..))
            {
                leaves.push(value);
            } else {
                let local = self.add_local("", value.ty, value.span);
                bindings.push((local, value));
                self.split_into_leaves(self.local_expr(local, value.span), &mut leaves);
            }
        }
        let whole = self.join_leaves(ty, &mut leaves.into_iter(), span);
        bindings.into_iter().rev().fold(whole, |body, (local, value)| Expr {
            kind: ExprKind::Let { local, value: self.alloc(value), body: self.alloc(body) },
            ..body
        })
    }

    fn indexed_count(&self, ty: Ty) -> Option<i64> {
        match self.kind(ty) {
            TyKind::Array(_, Some(count)) | TyKind::Vector(_, count) | TyKind::Matrix(_, count, _) => {
                self.as_int(count)
            }
            _ => None,
        }
    }

    fn split_into_leaves(&mut self, value: Expr<'a>, leaves: &mut Vec<Expr<'a>>) {
        let span = value.span;
        if let Some(count) = self.indexed_count(value.ty) {
            for index in 0..count {
                let index =
                    Expr { kind: ExprKind::Number(Number::from_int(Scalar::I32, index.into())), ty: Ty::INT, span };
                let element = self.subscript(value, &[index], span);
                self.split_into_leaves(element, leaves);
            }
        } else if matches!(self.kind(value.ty), TyKind::Struct(_)) && self.intrinsic_type(value.ty).is_none() {
            for part in self.parts(value.ty) {
                let part = match part.field {
                    Some(field) => self.field_expr(value, field, span),
                    None => self.coerce(value, part.ty),
                };
                self.split_into_leaves(part, leaves);
            }
        } else {
            leaves.push(value);
        }
    }

    fn join_leaves(&mut self, ty: Ty, leaves: &mut dyn Iterator<Item = Expr<'a>>, span: Span) -> Expr<'a> {
        let element = match self.kind(ty) {
            TyKind::Array(element, _) | TyKind::Vector(element, _) => element,
            TyKind::Matrix(element, _, columns) => self.intern(TyKind::Vector(element, columns)),
            TyKind::Struct(_) if self.intrinsic_type(ty).is_none() => {
                let values: Vec<_> =
                    self.parts(ty).iter().map(|part| self.join_leaves(part.ty, leaves, span)).collect();
                return self.struct_value(ty, &values, span);
            }
            _ => return leaves.next().map_or(error_expr(span), |leaf| self.cast(leaf, ty, leaf.span)),
        };
        let values: Vec<_> =
            (0..self.indexed_count(ty).unwrap_or(0)).map(|_| self.join_leaves(element, leaves, span)).collect();
        Expr { kind: ExprKind::Aggregate(self.slice(&values)), ty, span }
    }
}
