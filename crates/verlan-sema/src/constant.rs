//! Evaluates the expressions that types and attributes need. Everything else is folded in the IR.

use verlan_base::{BinaryOp, Number, Scalar, UnaryOp};
use verlan_syntax::ast;

use crate::tree::{Expr, ExprKind, Storage};
use crate::ty::{DeclRef, Ty, TyKind};
use crate::{Checker, codes};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Constant<'a> {
    Number(Number),
    /// An integer that depends on a generic parameter or a specialisation constant.
    Term(Ty),
    /// Elements, rows or fields.
    List(&'a [Constant<'a>]),
    String(&'a str),
}

impl<'a> Checker<'a> {
    /// A compile-time integer.
    pub(crate) fn term(&mut self, syntax: &'a ast::Expr<'a>) -> Ty {
        let value = self.value(syntax);
        self.expect_term(value)
    }

    pub(crate) fn expect_term(&mut self, value: Expr<'a>) -> Ty {
        if value.ty == Ty::ERROR {
            return Ty::ERROR;
        }
        match self.evaluate(&value, &[]).and_then(|constant| self.constant_term(constant)) {
            Some(term) => term,
            None => self.fail(codes::NOT_CONSTANT, value.span, "expected an integer that is known when compiling").ty,
        }
    }

    pub(crate) fn constant_term(&mut self, constant: Constant<'a>) -> Option<Ty> {
        match constant {
            Constant::Number(number) if !number.scalar.is_float() => Some(self.int(number.to_int() as i64)),
            Constant::Term(term) => Some(term),
            _ => None,
        }
    }

    pub(crate) fn evaluate_number(&mut self, value: &Expr<'a>) -> Option<Number> {
        match self.evaluate(value, &[])? {
            Constant::Number(number) => Some(number),
            _ => None,
        }
    }

    /// `args` are those of the generic that the expression is written in.
    pub(crate) fn evaluate(&mut self, expr: &Expr<'a>, args: &[Ty]) -> Option<Constant<'a>> {
        let ty = self.substitute(expr.ty, args);
        let constant = match expr.kind {
            ExprKind::Number(number) => Constant::Number(number),
            ExprKind::String(text) => return Some(Constant::String(text)),
            ExprKind::Zero if self.stored_scalar(ty).is_some() => Constant::Number(Number::from_bool(false)),
            ExprKind::Term(term) => Constant::Term(self.substitute(term, args)),
            ExprKind::Local(local) if args.is_empty() => {
                let value = self.cx.locals.get(local)?.value?;
                self.evaluate(value, args)?
            }
            ExprKind::Variable(variable) | ExprKind::Initializer(variable) => {
                let variable = self.substitute_ref(variable, args);
                self.evaluate_variable(variable)?
            }
            ExprKind::Convert(operand) => match self.evaluate(operand, args)? {
                Constant::Term(term) if operand.ty != Ty::BOOL => Constant::Term(self.narrowed(term, ty, 16)),
                constant => constant,
            },
            ExprKind::Unary(op, operand) => {
                let operand = self.evaluate(operand, args)?;
                self.evaluate_unary(op, operand)?
            }
            ExprKind::Binary(op, left, right) => {
                // These operators see the bits that others may leave above the type's width.
                let needs_exact = op.is_comparison() || matches!(op, BinaryOp::Div | BinaryOp::Rem | BinaryOp::Shr);
                let (operand_type, left, right) = (left.ty, self.evaluate(left, args)?, self.evaluate(right, args)?);
                let is_unsigned =
                    self.as_scalar(operand_type).is_some_and(|it| it.is_integer() && !it.is_signed_integer());
                let [left, right] = [left, right].map(|operand| match operand {
                    Constant::Term(term) if needs_exact && is_unsigned && self.may_go_negative(term) => {
                        Constant::Term(self.narrowed(term, operand_type, 32))
                    }
                    _ => operand,
                });
                self.evaluate_binary(op, left, right)?
            }
            ExprKind::Conditional { condition, then, otherwise } | ExprKind::Select { condition, then, otherwise } => {
                self.evaluate_choice([condition, then, otherwise], args)?
            }
            ExprKind::Aggregate(parts) => Constant::List(self.evaluate_all(parts, args)?),
            ExprKind::Flatten(parts) => {
                let mut leaves = Vec::new();
                flatten(self.evaluate_all(parts, args)?, &mut leaves);
                let repeated = leaves.first().copied().filter(|_| leaves.len() == 1);
                self.unflatten(ty, &mut leaves.into_iter().chain(repeated.into_iter().cycle()))?
            }
            ExprKind::Field(base, index) => part(self.evaluate(base, args)?, index as usize)?,
            ExprKind::Swizzle(base, lanes) => {
                let base = self.evaluate(base, args)?;
                self.constant_list(lanes.iter().map(|&lane| part(base, lane.into())))?
            }
            ExprKind::MatrixSwizzle(base, cells) => {
                let base = self.evaluate(base, args)?;
                self.constant_list(cells.iter().map(|&(row, column)| part(part(base, row.into())?, column.into())))?
            }
            ExprKind::Index(base, index) => {
                let Constant::Number(index) = self.evaluate(index, args)? else { return None };
                part(self.evaluate(base, args)?, usize::try_from(index.to_int()).ok()?)?
            }
            ExprKind::SizeOf(of) | ExprKind::AlignOf(of) => {
                let of = self.substitute(of, args);
                let term = self.extent_term(of, matches!(expr.kind, ExprKind::AlignOf(_)));
                (self.is_dependent(term) || self.as_int(term).is_some()).then_some(Constant::Term(term))?
            }
            ExprKind::TypeTest(subject, other) => {
                let (subject, other) = (self.substitute(subject, args), self.substitute(other, args));
                let is_known = !self.is_dependent(subject) && !self.is_dependent(other);
                Constant::Number(Number::from_bool(is_known.then(|| self.is_subtype(subject, other))?))
            }
            ExprKind::Call { callee, args: operands } if self.is_core(callee.decl) => {
                let operands = self.evaluate_all(operands, args)?;
                self.evaluate_intrinsic(callee.decl, operands)?
            }
            _ => return None,
        };
        self.convert_constant(constant, ty)
    }

    fn evaluate_all(&mut self, exprs: &[Expr<'a>], args: &[Ty]) -> Option<&'a [Constant<'a>]> {
        let constants = exprs.iter().map(|expr| self.evaluate(expr, args)).collect::<Option<Vec<_>>>()?;
        Some(self.slice(&constants))
    }

    pub(crate) fn constant_list(&self, parts: impl Iterator<Item = Option<Constant<'a>>>) -> Option<Constant<'a>> {
        Some(Constant::List(self.slice(&parts.collect::<Option<Vec<_>>>()?)))
    }

    fn may_go_negative(&self, term: Ty) -> bool {
        match self.kind(term) {
            TyKind::Arithmetic(op, a, b) => op == BinaryOp::Sub || self.may_go_negative(a) || self.may_go_negative(b),
            kind => matches!(kind, TyKind::Int(..0)),
        }
    }

    /// An open term as a `ty` holds it, if that has at most `bits` bits. Terms themselves have 64.
    fn narrowed(&mut self, term: Ty, ty: Ty, bits: u32) -> Ty {
        let scalar = self.as_scalar(ty).filter(|_| self.as_int(term).is_none());
        let mut step = |op, term, operand| {
            let operand = self.int(operand);
            self.arithmetic(op, term, operand)
        };
        match scalar {
            Some(Scalar::Bool) => step(BinaryOp::Ne, term, 0),
            Some(scalar) if scalar.is_integer() && scalar.bits() <= bits => {
                let sign = i64::from(scalar.is_signed_integer()) << (scalar.bits() - 1);
                let shifted = step(BinaryOp::Add, term, sign);
                let masked = step(BinaryOp::BitAnd, shifted, (1 << scalar.bits()) - 1);
                step(BinaryOp::Sub, masked, sign)
            }
            _ => term,
        }
    }

    fn evaluate_unary(&mut self, op: UnaryOp, operand: Constant<'a>) -> Option<Constant<'a>> {
        match operand {
            Constant::Number(number) => Some(Constant::Number(number.unary(op))),
            Constant::Term(term) => {
                let (op, other) = match op {
                    UnaryOp::Negate => (BinaryOp::Mul, -1),
                    UnaryOp::Not => (BinaryOp::Eq, 0),
                    UnaryOp::BitNot => (BinaryOp::BitXor, -1),
                };
                let other = self.int(other);
                Some(Constant::Term(self.arithmetic(op, term, other)))
            }
            Constant::List(parts) => {
                let parts: Vec<_> = parts.iter().map(|&part| self.evaluate_unary(op, part)).collect();
                self.constant_list(parts.into_iter())
            }
            Constant::String(_) => None,
        }
    }

    fn evaluate_binary(&mut self, op: BinaryOp, left: Constant<'a>, right: Constant<'a>) -> Option<Constant<'a>> {
        match (left, right) {
            (Constant::Number(a), Constant::Number(b)) => a.binary(op, b).map(Constant::Number),
            (Constant::List(a), Constant::List(b)) => {
                let parts =
                    a.iter().zip(b).map(|(&a, &b)| self.evaluate_binary(op, a, b)).collect::<Option<Vec<_>>>()?;
                Some(Constant::List(self.slice(&parts)))
            }
            _ => {
                let (a, b) = (self.constant_term(left)?, self.constant_term(right)?);
                Some(Constant::Term(self.arithmetic(op, a, b)))
            }
        }
    }

    fn evaluate_choice(&mut self, [condition, then, otherwise]: [&Expr<'a>; 3], args: &[Ty]) -> Option<Constant<'a>> {
        match self.evaluate(condition, args)? {
            Constant::Number(condition) => self.evaluate(if condition.is_true() { then } else { otherwise }, args),
            condition @ Constant::Term(_) => {
                // With a condition of 0 or 1, `otherwise + condition * (then - otherwise)` chooses.
                let (then, otherwise) = (self.evaluate(then, args)?, self.evaluate(otherwise, args)?);
                let [condition, then, otherwise] =
                    [self.constant_term(condition)?, self.constant_term(then)?, self.constant_term(otherwise)?];
                let difference = self.arithmetic(BinaryOp::Sub, then, otherwise);
                let scaled = self.arithmetic(BinaryOp::Mul, condition, difference);
                Some(Constant::Term(self.arithmetic(BinaryOp::Add, otherwise, scaled)))
            }
            _ => None,
        }
    }

    pub(crate) fn evaluate_variable(&mut self, reference: DeclRef<'a>) -> Option<Constant<'a>> {
        if let Some(&known) = self.memos.constants.get(&reference) {
            return known;
        }
        if let Some((_, receiver)) = self.receiver(reference)
            && self.is_abstract(receiver)
        {
            return Some(Constant::Term(self.intern(TyKind::Associated(reference))));
        }
        self.memos.constants.insert(reference, None);
        let variable = self.implementation(reference);
        let specialized = |checker: &mut Self| Constant::Term(checker.intern(TyKind::Specialized(variable)));
        let is_default =
            self.is_field(variable.decl) || matches!(self.decls[variable.decl].kind, crate::decl::Kind::Parameter);
        let constant = match if is_default { Storage::Constant } else { self.variable(variable.decl).storage } {
            Storage::Specialization => Some(specialized(self)),
            Storage::Constant if !self.is_too_deep(self.span(variable.decl)) => {
                let value = self.initial_value(variable.decl)?;
                match self.within(variable.decl, |checker| checker.evaluate(value, variable.args))? {
                    Constant::Term(term) if !self.is_dependent(term) && term != Ty::ERROR => Some(specialized(self)),
                    constant => Some(constant),
                }
            }
            _ => None,
        };
        self.memos.constants.insert(reference, constant);
        constant
    }

    /// The scalar that holds a value of this type while folding. A literal keeps all the precision that it was written with.
    fn stored_scalar(&mut self, ty: Ty) -> Option<Scalar> {
        match ty {
            Ty::LITERAL_INT => Some(Scalar::I64),
            Ty::LITERAL_FLOAT => Some(Scalar::F64),
            _ => {
                let base = self.enum_base(ty);
                self.as_scalar(base)
            }
        }
    }

    fn convert_constant(&mut self, constant: Constant<'a>, ty: Ty) -> Option<Constant<'a>> {
        let constant = match constant {
            Constant::Term(term) => self
                .as_int(term)
                .map_or(constant, |value| Constant::Number(Number::from_int(Scalar::I64, value.into()))),
            _ => constant,
        };
        match (constant, self.stored_scalar(ty), self.kind(ty)) {
            (Constant::Number(number), Some(scalar), _) => Some(Constant::Number(number.convert(scalar))),
            (Constant::Term(_), Some(scalar), _) => (!scalar.is_float()).then_some(constant),
            (Constant::List(parts), Some(_), _) => self.convert_constant(*parts.first()?, ty),
            (Constant::List([Constant::List(_), ..]), _, TyKind::Vector(..)) => None,
            (_, _, TyKind::Vector(element, count)) => {
                let parts = (0..self.as_int(count)? as usize)
                    .map(|index| self.convert_constant(part(constant, index)?, element));
                let parts = parts.collect::<Option<Vec<_>>>()?;
                Some(Constant::List(self.slice(&parts)))
            }
            (_, _, TyKind::Matrix(element, rows, columns)) => {
                let row = self.intern(TyKind::Vector(element, columns));
                let is_by_rows = matches!(constant, Constant::Number(_) | Constant::List([Constant::List(_), ..]));
                let rows: Vec<_> = (0..self.as_int(rows).filter(|_| is_by_rows)? as usize)
                    .map(|index| self.convert_constant(part(constant, index)?, row))
                    .collect();
                self.constant_list(rows.into_iter())
            }
            (Constant::List(_), _, TyKind::Array(..) | TyKind::Struct(_) | TyKind::Tuple(_))
            | (Constant::String(_), ..) => Some(constant),
            _ => None,
        }
    }

    fn unflatten(&mut self, ty: Ty, leaves: &mut dyn Iterator<Item = Constant<'a>>) -> Option<Constant<'a>> {
        let parts: Vec<Ty> = match self.kind(ty) {
            TyKind::Vector(element, count) | TyKind::Array(element, Some(count)) => {
                vec![element; self.as_int(count).filter(|&count| count <= 1 << 16)? as usize]
            }
            TyKind::Matrix(element, rows, columns) => {
                vec![self.intern(TyKind::Vector(element, columns)); self.as_int(rows)? as usize]
            }
            TyKind::Struct(_) => self.fields(ty).iter().map(|field| field.ty).collect(),
            _ => return self.convert_constant(leaves.next()?, ty),
        };
        let parts = parts.into_iter().map(|part| self.unflatten(part, leaves)).collect::<Option<Vec<_>>>()?;
        Some(Constant::List(self.slice(&parts)))
    }
}

/// A scalar is each of its own parts, and the last part of a short list repeats.
pub(crate) fn part(constant: Constant<'_>, index: usize) -> Option<Constant<'_>> {
    match constant {
        Constant::List(parts) => parts.get(index).or(parts.last()).copied(),
        _ => Some(constant),
    }
}

fn flatten<'a>(constants: &[Constant<'a>], leaves: &mut Vec<Constant<'a>>) {
    for &constant in constants {
        match constant {
            Constant::List(parts) => flatten(parts, leaves),
            _ => leaves.push(constant),
        }
    }
}
