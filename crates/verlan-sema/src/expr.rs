//! Checks expressions that stand for values.

use smallvec::SmallVec;
use verlan_base::{Number, Scalar, Span};
use verlan_syntax::ast::{self, ExprKind as Syntax};

use crate::entity::Entity;
use crate::optional::boolean;
use crate::tree::{Expr, ExprKind};
use crate::ty::{AddressSpace, PointerKind, Ty, TyKind};
use crate::{Checker, codes};

pub(crate) type Values<'a> = SmallVec<[Expr<'a>; 4]>;

impl<'a> Checker<'a> {
    pub(crate) fn value(&mut self, syntax: &'a ast::Expr<'a>) -> Expr<'a> {
        let span = syntax.span;
        match syntax.kind {
            Syntax::Int { value, suffix, is_decimal } => self.int_literal(value, suffix, is_decimal, span),
            Syntax::Float { value, suffix } => self.float_literal(value, suffix, span),
            Syntax::Bool(value) => boolean(value, span),
            Syntax::String(text) => Expr { kind: ExprKind::String(text), ty: Ty::STRING, span },
            // Slang types a negated literal as a whole, so the least value of each signed type can be written.
            Syntax::Unary(
                verlan_base::UnaryOp::Negate,
                &ast::Expr {
                    kind: Syntax::Int { value, suffix: suffix @ (None | Some(Scalar::I64)), is_decimal: true },
                    ..
                },
            ) if !self.cx.rules.is_hlsl() && value <= 1 << 63 => {
                let scalar = suffix.unwrap_or_else(|| smallest_integer(-i128::from(value), true));
                Expr {
                    kind: ExprKind::Number(Number::from_int(scalar, -i128::from(value))),
                    ty: Ty::scalar(scalar),
                    span,
                }
            }
            Syntax::Unary(op, operand) => {
                let operand = self.value(operand);
                self.unary(op, operand, span)
            }
            Syntax::Plus(operand) => self.unary_plus(operand, span),
            Syntax::Deref(pointer) => {
                let pointer = self.value(pointer);
                self.dereference(pointer, span)
            }
            Syntax::AddressOf(place) => self.address_of(place, span),
            Syntax::Step { op, is_prefix, operand } => self.step(op, is_prefix, operand, span),
            Syntax::Binary(op, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                self.binary(op, left, right, span)
            }
            Syntax::Logical { is_and, left, right } => self.logical(is_and, left, right, span),
            Syntax::Assign { op, place, value } => {
                let (place, value) = (self.value(place), self.value(value));
                match op {
                    Some(op) => self.compound_assign(op, place, value, span),
                    None => self.assign(place, value, span),
                }
            }
            Syntax::Conditional { condition, then, otherwise } => self.conditional([condition, then, otherwise], span),
            Syntax::Comma(first, second) => {
                let (first, second) = (self.discarded(first), self.value(second));
                self.comma(first, second)
            }
            Syntax::Parenthesized(items) => self.parenthesized(items, span),
            Syntax::Cast { ty, value } => self.cast_expression(ty, value, span),
            Syntax::Is { value, ty } => self.type_test(value, ty, span),
            Syntax::As { value, ty } => self.try_cast(value, ty, span),
            Syntax::InitList(_) if self.cx.rules.flat_initializers => {
                self.fail(codes::TYPE_MISMATCH, span, "in HLSL a list in braces can only initialise a variable")
            }
            Syntax::InitList(items) => {
                let items = self.values(items);
                Expr { kind: ExprKind::Aggregate(self.slice(&items)), ty: Ty::LIST, span }
            }
            Syntax::NoDiff(operand) => {
                let value = self.value(operand);
                self.without_derivative(value)
            }
            Syntax::SpirvAsm(insts) => self.spirv_asm(insts, span),
            Syntax::Lambda { params, body } => self.lambda(params, body, span),
            Syntax::Try(operand) => self.try_expr(operand, span),
            Syntax::Error
            | Syntax::Each(_)
            | Syntax::Expand(_)
            | Syntax::Name(_)
            | Syntax::GlobalName(_)
            | Syntax::Member { .. }
            | Syntax::Generic { .. }
            | Syntax::Call { .. }
            | Syntax::Index { .. }
            | Syntax::ArrayOf { .. }
            | Syntax::PointerTo(_)
            | Syntax::Modified { .. }
            | Syntax::FunctionType { .. } => {
                let entity = self.entity(syntax);
                Expr { span, ..self.expect_value(entity, span) }
            }
        }
    }

    /// The parser takes `(a::b)(x)` for a cast; if `a::b` is a function, it is a call.
    fn cast_expression(&mut self, ty: &'a ast::Expr<'a>, value: &'a ast::Expr<'a>, span: Span) -> Expr<'a> {
        let target = self.scope_entity(ty);
        if let Entity::Overloads(overloads) = target {
            let args = self.values(if let Syntax::Parenthesized(items) = value.kind {
                items
            } else {
                std::slice::from_ref(value)
            });
            return self.call_overloads(overloads, &args, span);
        }
        let (ty, value) = (self.expect_type(target, ty.span), self.value(value));
        self.cast_or_construct(value, ty, span)
    }

    pub(crate) fn values(&mut self, syntax: &'a [ast::Expr<'a>]) -> Values<'a> {
        let mut values = Values::new();
        for item in syntax {
            let value = self.value(item);
            self.push_items(value, &mut values);
        }
        values
    }

    /// What follows the `=` of a declaration.
    pub(crate) fn initial_expr(&mut self, syntax: &'a ast::Expr<'a>) -> Expr<'a> {
        match syntax.kind {
            Syntax::InitList(items) if self.cx.rules.flat_initializers => {
                let items: Values<'a> = items.iter().map(|item| self.initial_expr(item)).collect();
                Expr { kind: ExprKind::Aggregate(self.slice(&items)), ty: Ty::LIST, span: syntax.span }
            }
            _ => self.value(syntax),
        }
    }

    /// An expression that is evaluated for its effects alone.
    pub(crate) fn discarded(&mut self, syntax: &'a ast::Expr<'a>) -> Expr<'a> {
        let value = self.value(syntax);
        if let ExprKind::Call { callee, .. } = value.kind
            && self.has(callee.decl, verlan_base::Attr::NoDiscard)
        {
            self.error(
                codes::DISCARDED_RESULT,
                value.span,
                format!("the result of `{}` must be used", self.name(callee.decl)),
            );
        }
        self.typed(value)
    }

    /// A value that has a type of its own, rather than waiting for one.
    pub(crate) fn typed(&mut self, value: Expr<'a>) -> Expr<'a> {
        match self.kind(value.ty) {
            TyKind::Untyped(_) => self.fail(codes::TYPE_MISMATCH, value.span, "nothing here says what type this has"),
            _ => self.settle(value),
        }
    }

    pub(crate) fn sequence(&self, first: Expr<'a>, second: Expr<'a>) -> Expr<'a> {
        Expr {
            kind: ExprKind::Comma(self.alloc(first), self.alloc(second)),
            ty: second.ty,
            span: first.span.to(second.span),
        }
    }

    fn comma(&mut self, first: Expr<'a>, second: Expr<'a>) -> Expr<'a> {
        let span = first.span.to(second.span);
        self.user_operator(",", &[first, second], span).unwrap_or_else(|| self.sequence(first, second))
    }

    /// A user's overload of an operator that has a built-in meaning for any operands.
    fn user_operator(&mut self, symbol: &str, operands: &[Expr<'a>], span: Span) -> Option<Expr<'a>> {
        let has_struct = operands.iter().any(|operand| matches!(self.kind(operand.ty), TyKind::Struct(_)));
        (self.tables.has_user_operators && has_struct).then(|| self.overloaded(symbol, operands, span))?
    }

    /// The condition of a statement.
    pub(crate) fn condition(&mut self, syntax: &'a ast::Expr<'a>) -> Expr<'a> {
        let value = self.value(syntax);
        if self.numeric(value.ty).and_then(|numeric| self.element_count(numeric.shape)).is_some_and(|count| count > 1) {
            let error = verlan_base::Diagnostic::error(
                codes::TYPE_MISMATCH,
                value.span,
                format!("a condition must be a scalar, not `{}`", self.type_name(value.ty)),
            );
            self.report(error.help("use `any(..)` or `all(..)`"));
            return crate::checker::error_expr(value.span);
        }
        self.coerce(value, Ty::BOOL)
    }

    fn int_literal(&mut self, value: u64, suffix: Option<Scalar>, is_decimal: bool, span: Span) -> Expr<'a> {
        let value = i128::from(value);
        if suffix.is_none() && self.cx.rules.adaptive_literals {
            return Expr { kind: ExprKind::Number(Number::from_int(Scalar::I64, value)), ty: Ty::LITERAL_INT, span };
        }
        let scalar = match suffix {
            Some(Scalar::U32) if value > u32::MAX.into() => Scalar::U64,
            Some(Scalar::I64) if value > i64::MAX.into() => Scalar::U64,
            Some(scalar) => scalar,
            None => smallest_integer(value, is_decimal),
        };
        Expr { kind: ExprKind::Number(Number::from_int(scalar, value)), ty: Ty::scalar(scalar), span }
    }

    fn float_literal(&mut self, value: f64, suffix: Option<Scalar>, span: Span) -> Expr<'a> {
        let ty = match suffix {
            Some(Scalar::F16) => self.scalar_named("half").unwrap_or(Ty::FLOAT),
            Some(scalar) => Ty::scalar(scalar),
            None if self.cx.rules.adaptive_literals => Ty::LITERAL_FLOAT,
            None => Ty::FLOAT,
        };
        Expr { kind: ExprKind::Number(Number::from_float(Scalar::F64, value)), ty, span }
    }

    fn parenthesized(&mut self, items: &'a [ast::Expr<'a>], span: Span) -> Expr<'a> {
        match items.split_last() {
            Some((last, earlier)) if !self.cx.rules.tuple_syntax => {
                let earlier: Values<'a> = earlier.iter().map(|item| self.discarded(item)).collect();
                let last = self.value(last);
                earlier.into_iter().chain([last]).reduce(|first, second| self.comma(first, second)).unwrap_or(last)
            }
            _ => self.tuple(items, span),
        }
    }

    pub(crate) fn tuple(&mut self, items: &'a [ast::Expr<'a>], span: Span) -> Expr<'a> {
        let items: Values<'a> = self.values(items).into_iter().map(|item| self.typed(item)).collect();
        self.tuple_of(&items, span)
    }

    pub(crate) fn tuple_of(&mut self, items: &[Expr<'a>], span: Span) -> Expr<'a> {
        let types: SmallVec<[Ty; 4]> = items.iter().map(|item| item.ty).collect();
        Expr { kind: ExprKind::Aggregate(self.slice(items)), ty: self.tuple_type(&types), span }
    }

    pub(crate) fn dereference(&mut self, pointer: Expr<'a>, span: Span) -> Expr<'a> {
        match self.kind(pointer.ty) {
            TyKind::Pointer(ty, _) if ty != Ty::VOID => Expr { kind: ExprKind::Deref(self.alloc(pointer)), ty, span },
            TyKind::Error => pointer,
            _ => {
                self.handle_target(pointer).or_else(|| self.user_operator("*", &[pointer], span)).unwrap_or_else(|| {
                    self.fail(
                        codes::INVALID_OPERANDS,
                        span,
                        format!("`{}` cannot be dereferenced", self.type_name(pointer.ty)),
                    )
                })
            }
        }
    }

    pub(crate) fn address_of(&mut self, syntax: &'a ast::Expr<'a>, span: Span) -> Expr<'a> {
        let place = self.value(syntax);
        if let Some(call) = self.user_operator("&", &[place], span) {
            return call;
        }
        let is_constant = matches!(place.kind, ExprKind::Local(local) if self.cx.locals[local].value.is_some());
        if self.cx.rules.is_hlsl() || is_constant || !self.is_place(&place) {
            return self.fail(codes::INVALID_OPERANDS, span, "this has no address");
        }
        self.note_address_taken(&place);
        let space = if self.is_group_shared(&place) { AddressSpace::GroupShared } else { AddressSpace::Device };
        Expr {
            kind: ExprKind::AddressOf(self.alloc(place)),
            ty: self.pointer_to(place.ty, PointerKind { space, ..self.pointer_behind(&place).unwrap_or_default() }),
            span,
        }
    }
}

/// The type of an integer literal with no suffix: the first that holds it, and for a decimal a signed one if any does.
pub(crate) fn smallest_integer(value: i128, is_decimal: bool) -> Scalar {
    let candidates =
        [Scalar::I32, Scalar::U32, Scalar::I64].into_iter().filter(|&scalar| !is_decimal || scalar != Scalar::U32);
    candidates.into_iter().find(|&scalar| Number::from_int(scalar, value).to_int() == value).unwrap_or(Scalar::U64)
}
