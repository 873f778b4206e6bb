//! Operators: built in for numbers, enums and pointers, and overloads for everything else.

use verlan_base::{Attr, BinaryOp, Diagnostic, Scalar, Span, UnaryOp};
use verlan_syntax::ast::{self, Ident};

use crate::checker::error_expr;
use crate::entity::Overloads;
use crate::lookup::Found;
use crate::numeric::Class;
use crate::numeric::{Numeric, Shape};
use crate::optional::boolean;
use crate::tree::{Expr, ExprKind};
use crate::ty::{Ty, TyKind};
use crate::{Checker, codes};

impl<'a> Checker<'a> {
    pub(crate) fn unary(&mut self, op: UnaryOp, operand: Expr<'a>, span: Span) -> Expr<'a> {
        let operand = self.look_through_buffer(operand);
        let symbol = ["-", "!", "~"][op as usize];
        let base = self.enum_base(operand.ty);
        let Some(Numeric { element, shape }) = self.numeric(base) else {
            if op == UnaryOp::BitNot && self.is_generic_enum(base) {
                return Expr { kind: ExprKind::Unary(op, self.alloc(operand)), ty: base, span };
            }
            if op == UnaryOp::Not
                && let Some(found) =
                    self.attempt(|checker| checker.coerce(operand, Ty::BOOL)).filter(|it| it.ty == Ty::BOOL)
            {
                return self.unary(op, found, span);
            }
            return self.overloaded_or_error(symbol, &[operand], span);
        };
        let element = match (op, self.as_scalar(element)) {
            (UnaryOp::Not, _) => Ty::BOOL,
            (UnaryOp::BitNot, Some(scalar)) if scalar.is_float() => {
                return self.operand_error(symbol, &[operand], span);
            }
            (UnaryOp::BitNot, Some(Scalar::Bool)) if self.cx.rules.logical_complement && base == operand.ty => {
                return self.unary(UnaryOp::Not, operand, span);
            }
            (_, Some(Scalar::Bool)) => Ty::INT,
            _ => element,
        };
        let keeps_enum = op == UnaryOp::BitNot && base != operand.ty && !self.cx.rules.is_hlsl();
        let ty = if keeps_enum { operand.ty } else { self.shaped(element, shape) };
        let operand = self.converted(operand, ty);
        match operand.kind {
            ExprKind::Number(number)
                if op == UnaryOp::Negate && (number.scalar.is_float() || ty == Ty::LITERAL_INT || ty == Ty::INT) =>
            {
                Expr { kind: ExprKind::Number(number.unary(op)), ty, span }
            }
            _ => self.folded(Expr { kind: ExprKind::Unary(op, self.alloc(operand)), ty, span }),
        }
    }

    pub(crate) fn unary_plus(&mut self, operand: &'a ast::Expr<'a>, span: Span) -> Expr<'a> {
        let operand = self.value(operand);
        let base = self.enum_base(operand.ty);
        if self.numeric(base).is_some() { operand } else { self.overloaded_or_error("+", &[operand], span) }
    }

    /// Arithmetic on literals alone gives a literal.
    fn folded(&mut self, expr: Expr<'a>) -> Expr<'a> {
        let is_literal = |operand: &Expr<'a>| {
            matches!((operand.kind, operand.ty), (ExprKind::Number(_), Ty::LITERAL_INT | Ty::LITERAL_FLOAT))
        };
        let is_foldable = match expr.kind {
            ExprKind::Unary(_, operand) => is_literal(operand),
            ExprKind::Binary(_, left, right) => is_literal(left) && is_literal(right),
            _ => false,
        };
        is_foldable
            .then(|| self.evaluate_number(&expr))
            .flatten()
            .map_or(expr, |number| Expr { kind: ExprKind::Number(number), ..expr })
    }

    pub(crate) fn binary(&mut self, op: BinaryOp, left: Expr<'a>, right: Expr<'a>, span: Span) -> Expr<'a> {
        match self.float_arithmetic_type(op, left.ty, right.ty) {
            Some(ty) => {
                let (left, right) = (self.converted(left, ty), self.converted(right, ty));
                Expr { kind: ExprKind::Binary(op, self.alloc(left), self.alloc(right)), ty, span }
            }
            None => self.any_binary(op, left, right, span),
        }
    }

    /// Most of a shader's operators are arithmetic on `float` or its vectors, which needs none of the other rules.
    fn float_arithmetic_type(&self, op: BinaryOp, left: Ty, right: Ty) -> Option<Ty> {
        if !matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div)
            || self.tables.has_free_operators
        {
            return None;
        }
        let is_float = |ty: Ty| ty == Ty::FLOAT || matches!(self.kind(ty), TyKind::Vector(Ty::FLOAT, _));
        let follows = |ty: Ty, other: Ty| ty == other || matches!(ty, Ty::FLOAT | Ty::LITERAL_FLOAT | Ty::LITERAL_INT);
        [(left, right), (right, left)]
            .into_iter()
            .find(|&(ty, other)| is_float(ty) && follows(other, ty))
            .map(|it| it.0)
    }

    #[inline(never)]
    fn any_binary(&mut self, op: BinaryOp, left: Expr<'a>, right: Expr<'a>, span: Span) -> Expr<'a> {
        if left.ty == Ty::ERROR || right.ty == Ty::ERROR {
            return error_expr(span);
        }
        let (left, right) = (self.look_through_buffer(left), self.look_through_buffer(right));
        let (left_base, right_base) = (self.enum_base(left.ty), self.enum_base(right.ty));
        let keeps_enum = op.is_comparison() || op.is_bitwise() || self.cx.rules.is_hlsl() && op == BinaryOp::Add;
        let on_enums = |checker: &Self| Expr {
            kind: ExprKind::Binary(op, checker.alloc(left), checker.alloc(right)),
            ty: if op.is_comparison() { Ty::BOOL } else { left.ty },
            span,
        };
        if keeps_enum && left.ty == right.ty && self.is_generic_enum(left.ty) {
            return on_enums(self);
        }
        let (Some(first), Some(second)) = (self.numeric(left_base), self.numeric(right_base)) else {
            return self
                .pointer_or_optional(op, left, right, span)
                .unwrap_or_else(|| self.overloaded_or_error(op.symbol(), &[left, right], span));
        };
        if let Some(call) = self.exact_user_operator(op.symbol(), &[left, right], span) {
            return call;
        }
        if keeps_enum && left.ty == right.ty && left.ty != left_base {
            return on_enums(self);
        }
        if self.is_scoped_hlsl_enum(left.ty) || self.is_scoped_hlsl_enum(right.ty) {
            return self.operand_error(op.symbol(), &[left, right], span);
        }
        let is_whole = |side: &Expr<'a>| matches!(side.kind, ExprKind::Number(number) if number.scalar.is_integer());
        let is_zero = matches!(right.kind, ExprKind::Number(number) if number.bits == 0);
        if matches!(op, BinaryOp::Div | BinaryOp::Rem)
            && is_whole(&left)
            && is_whole(&right)
            && is_zero
            && !self.cx.rules.is_hlsl()
        {
            return self.fail(codes::INVALID_OPERANDS, span, "this divides an integer by zero");
        }
        let (left, right) = (self.converted(left, left_base), self.converted(right, right_base));
        let Some([first, second]) = self.operand_types(op, first, second) else {
            return self.operand_error(op.symbol(), &[left, right], span);
        };
        let (left, right) = (self.coerce(left, first), self.coerce(right, second));
        let ty = if op.is_comparison() { self.with_element(first, Ty::BOOL) } else { first };
        self.folded(Expr { kind: ExprKind::Binary(op, self.alloc(left), self.alloc(right)), ty, span })
    }

    fn operand_types(&mut self, op: BinaryOp, left: Numeric, right: Numeric) -> Option<[Ty; 2]> {
        let shape = self.common_shape(left.shape, right.shape)?;
        let is_users = !self.is_core(self.cx.decl);
        let mut is_float = |element: Ty| {
            (is_users || !self.is_dependent(element)) && self.class_of_element(element).is_some_and(Class::is_float)
        };
        if (op.is_shift() || op.is_bitwise()) && (is_float(left.element) || is_float(right.element)) {
            return None;
        }
        let promoted = |element: Ty| if element == Ty::BOOL { Ty::INT } else { element };
        let elements = if op.is_shift() && left.element != Ty::LITERAL_INT {
            [promoted(left.element), self.settled(promoted(right.element))]
        } else if op.is_shift() && self.as_scalar(right.element).is_some_and(|count| count.bits() == 16) {
            // A literal takes the type of a wider count, but a narrow one must not cost it its high bits.
            [Ty::INT, right.element]
        } else {
            let common = self.common_element(left.element, right.element)?;
            let keeps_bool = matches!(op, BinaryOp::Eq | BinaryOp::Ne) || op.is_bitwise();
            [if keeps_bool { common } else { promoted(common) }; 2]
        };
        Some(elements.map(|element| self.shaped(element, shape)))
    }

    fn pointer_or_optional(&mut self, op: BinaryOp, left: Expr<'a>, right: Expr<'a>, span: Span) -> Option<Expr<'a>> {
        let is_pointer = |ty: Ty| matches!(self.kind(ty), TyKind::Pointer(..));
        let is_equality = matches!(op, BinaryOp::Eq | BinaryOp::Ne);
        if is_equality && (left.ty == Ty::NONE || right.ty == Ty::NONE) {
            let optional = if left.ty == Ty::NONE { right } else { left };
            self.optional_payload(optional.ty)?;
            let has_value = self.has_value(optional);
            return Some(if op == BinaryOp::Ne { has_value } else { self.unary(UnaryOp::Not, has_value, span) });
        }
        let (pointer, other) = if is_pointer(left.ty) { (left, right) } else { (right, left) };
        if !is_pointer(pointer.ty) {
            return None;
        }
        if op.is_comparison() {
            let [left, right] = [left, right].map(|side| self.coerce(side, pointer.ty));
            return Some(Expr { kind: ExprKind::Binary(op, self.alloc(left), self.alloc(right)), ty: Ty::BOOL, span });
        }
        self.as_scalar(other.ty).filter(|scalar| scalar.is_integer())?;
        let count = match op {
            BinaryOp::Add => other,
            BinaryOp::Sub if is_pointer(left.ty) => {
                let wide = self.converted(other, Ty::scalar(Scalar::I64));
                self.unary(UnaryOp::Negate, wide, span)
            }
            _ => return None,
        };
        Some(Expr { kind: ExprKind::Offset(self.alloc(pointer), self.alloc(count)), ty: pointer.ty, span })
    }

    /// Slang lets users overload an operator on built-in types; theirs wins where it needs no conversion.
    fn exact_user_operator(&mut self, symbol: &str, operands: &[Expr<'a>], span: Span) -> Option<Expr<'a>> {
        if !self.tables.has_free_operators || self.is_core(self.cx.decl) {
            return None;
        }
        let mut overloads = self.free_operators(symbol, span);
        let own: Found<'a> = overloads
            .candidates
            .iter()
            .copied()
            .filter(|member| !self.is_core(member.reference.decl) && member.reference.decl != self.cx.decl)
            .collect();
        overloads.candidates = self.slice(&own);
        let choice = self.choose_overload(overloads, operands).ok()?;
        (choice.cost == 0 && self.decls[choice.callee.decl].params.is_empty())
            .then(|| self.finish_call(choice.callee, None, operands, span))
    }

    fn operator_name(&self, symbol: &str, span: Span) -> Ident {
        Ident { name: self.word(&["operator", symbol].concat()), span }
    }

    pub(crate) fn free_operators(&mut self, symbol: &str, span: Span) -> Overloads<'a> {
        let name = self.operator_name(symbol, span);
        let mut found = self.find_in_scopes(name.name);
        found.retain(|member| {
            !self.is_type_scope(self.container(member.reference.decl)) || self.has(member.reference.decl, Attr::Static)
        });
        Overloads { name, candidates: self.slice(&found), this: None, explicit: None }
    }

    /// A member of the first operand, a static member of any, or a free function.
    pub(crate) fn overloaded(&mut self, symbol: &str, operands: &[Expr<'a>], span: Span) -> Option<Expr<'a>> {
        let name = self.operator_name(symbol, span);
        let members = self.members_named(operands[0].ty, name.name);
        let (methods, mut functions): (Vec<_>, Vec<_>) =
            members.iter().partition(|member| !self.has(member.reference.decl, Attr::Static));
        let overloads =
            Overloads { name, candidates: self.slice(&methods), this: Some(self.alloc(operands[0])), explicit: None };
        if let Ok(choice) = self.choose_overload(overloads, &operands[1..]) {
            return Some(self.finish_call(choice.callee, overloads.this, &operands[1..], span));
        }
        if matches!(symbol, "=" | "()") {
            return None;
        }
        for operand in operands.iter().skip(1).filter(|operand| operand.ty != operands[0].ty) {
            let members = self.members_named(operand.ty, name.name).iter();
            functions.extend(members.filter(|member| self.has(member.reference.decl, Attr::Static)));
        }
        functions.extend(self.free_operators(symbol, span).candidates);
        functions.extend(self.found_by_arguments(name.name, operands));
        let choice = self
            .choose_overload(Overloads { candidates: self.slice(&functions), this: None, ..overloads }, operands)
            .ok()?;
        Some(self.finish_call(choice.callee, None, operands, span))
    }

    pub(crate) fn overloaded_or_error(&mut self, symbol: &str, operands: &[Expr<'a>], span: Span) -> Expr<'a> {
        if operands.iter().any(|operand| operand.ty == Ty::ERROR) {
            return error_expr(span);
        }
        self.overloaded(symbol, operands, span).unwrap_or_else(|| self.operand_error(symbol, operands, span))
    }

    #[cold]
    pub(crate) fn operand_error(&self, symbol: &str, operands: &[Expr<'a>], span: Span) -> Expr<'a> {
        let types: Vec<String> = operands.iter().map(|operand| format!("`{}`", self.type_name(operand.ty))).collect();
        let error = Diagnostic::error(
            codes::INVALID_OPERANDS,
            span,
            format!("`{symbol}` does not apply to {}", types.join(" and ")),
        );
        let help = operands.iter().find_map(|operand| match self.kind(operand.ty) {
            TyKind::Matrix(..) if symbol == "*" => {
                Some("`*` goes element by element; the matrix product is `mul(a, b)`".to_owned())
            }
            TyKind::Param(param) => Some(self.advise_constraint(param)),
            _ => None,
        });
        self.report(Diagnostic { help, ..error });
        error_expr(span)
    }

    pub(crate) fn logical(
        &mut self,
        is_and: bool,
        left: &'a ast::Expr<'a>,
        right: &'a ast::Expr<'a>,
        span: Span,
    ) -> Expr<'a> {
        let (left, right) = (self.value(left), self.value(right));
        if left.ty == Ty::ERROR || right.ty == Ty::ERROR {
            return error_expr(span);
        }
        let (symbol, op) = if is_and { ("&&", BinaryOp::BitAnd) } else { ("||", BinaryOp::BitOr) };
        let shapes = [left, right].map(|side| match self.numeric(side.ty) {
            Some(numeric) => Some(numeric.shape),
            None => self.is_convertible(side.ty, Ty::BOOL, true).then_some(Shape::Scalar),
        });
        let [Some(first), Some(second)] = shapes else { return self.overloaded_or_error(symbol, &[left, right], span) };
        let Some(shape) = self.common_shape(first, second) else {
            return self.operand_error(symbol, &[left, right], span);
        };
        let is_scalar = self.element_count(shape) == Some(1);
        if !is_scalar && !self.cx.rules.vector_logic {
            return self.vector_logic_error(symbol, if is_and { "and" } else { "or" }, span);
        }
        let ty = if is_scalar { Ty::BOOL } else { self.shaped(Ty::BOOL, shape) };
        let (left, right) = (self.coerce(left, ty), self.coerce(right, ty));
        match (is_scalar && self.cx.rules.short_circuit, is_and) {
            (true, true) => self.choose(left, right, boolean(false, span), span),
            (true, false) => self.choose(left, boolean(true, span), right, span),
            (false, _) => Expr { kind: ExprKind::Binary(op, self.alloc(left), self.alloc(right)), ty, span },
        }
    }

    #[cold]
    fn vector_logic_error(&self, symbol: &str, function: &str, span: Span) -> Expr<'a> {
        let error = Diagnostic::error(
            codes::INVALID_OPERANDS,
            span,
            format!("`{symbol}` takes only scalars from HLSL 2021 on"),
        );
        self.report(error.help(format!("use `{function}(..)` for vectors")));
        error_expr(span)
    }

    /// Evaluates one side only; both have the same type.
    pub(crate) fn choose(&self, condition: Expr<'a>, then: Expr<'a>, otherwise: Expr<'a>, span: Span) -> Expr<'a> {
        let kind = ExprKind::Conditional {
            condition: self.alloc(condition),
            then: self.alloc(then),
            otherwise: self.alloc(otherwise),
        };
        Expr { kind, ty: then.ty, span }
    }

    pub(crate) fn conditional(&mut self, operands: [&'a ast::Expr<'a>; 3], span: Span) -> Expr<'a> {
        let [condition, then, otherwise] = operands.map(|operand| self.value(operand));
        if [condition, then, otherwise].iter().any(|operand| operand.ty == Ty::ERROR) {
            return error_expr(span);
        }
        let Some(mut ty) = self.branch_type(&then, &otherwise) else {
            return self.operand_error("?:", &[then, otherwise], span);
        };
        let mut condition_type = Ty::BOOL;
        if let Some(shape) = self
            .numeric(condition.ty)
            .map(|numeric| numeric.shape)
            .filter(|&shape| self.element_count(shape) != Some(1))
        {
            if !self.cx.rules.vector_logic {
                return self.vector_logic_error("?:", "select", span);
            }
            let settled = self.settled(ty);
            let Some((values, shape)) =
                self.numeric(settled).and_then(|values| Some((values, self.common_shape(values.shape, shape)?)))
            else {
                return self.operand_error("?:", &[condition, then], span);
            };
            (ty, condition_type) = (self.shaped(values.element, shape), self.shaped(Ty::BOOL, shape));
        }
        let (condition, then, otherwise) =
            (self.coerce(condition, condition_type), self.coerce(then, ty), self.coerce(otherwise, ty));
        let is_trivial = [then, otherwise].iter().all(|side| matches!(side.kind, ExprKind::Number(_)));
        if condition_type == Ty::BOOL && (self.cx.rules.short_circuit || is_trivial || self.numeric(ty).is_none()) {
            return self.choose(condition, then, otherwise, span);
        }
        Expr {
            kind: ExprKind::Select {
                condition: self.alloc(condition),
                then: self.alloc(then),
                otherwise: self.alloc(otherwise),
            },
            ty,
            span,
        }
    }

    fn branch_type(&mut self, then: &Expr<'a>, otherwise: &Expr<'a>) -> Option<Ty> {
        let (first, second) = (self.enum_base(then.ty), self.enum_base(otherwise.ty));
        let ty = match () {
            _ if then.ty == otherwise.ty => then.ty,
            _ if let Some(common) = self.common_type(first, second) => common,
            _ if self.conversion_cost(otherwise, then.ty).is_some() => then.ty,
            _ if self.conversion_cost(then, otherwise.ty).is_some() => otherwise.ty,
            _ if then.ty == Ty::NONE => self.optional_of(otherwise.ty),
            _ if otherwise.ty == Ty::NONE => self.optional_of(then.ty),
            _ => return None,
        };
        (!matches!(self.kind(ty), TyKind::Untyped(_))).then_some(ty)
    }
}

pub(crate) fn is_operator_name(name: &str) -> bool {
    name.strip_prefix("operator").is_some_and(|rest| rest.starts_with(|c: char| c != '_' && c.is_ascii_punctuation()))
}
