//! Evaluates the expressions that types and attributes need. Everything else is folded in the IR.

use verlan_base::{Attr, BinaryOp, Number, Scalar, UnaryOp};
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
            ExprKind::Convert(operand) => self.evaluate(operand, args)?,
            ExprKind::Unary(op, operand) => match (self.evaluate(operand, args)?, op) {
                (Constant::Number(number), _) => Constant::Number(number.unary(op)),
                (Constant::Term(term), _) => {
                    let (op, other) = match op {
                        UnaryOp::Negate => (BinaryOp::Mul, -1),
                        UnaryOp::Not => (BinaryOp::Eq, 0),
                        UnaryOp::BitNot => (BinaryOp::BitXor, -1),
                    };
                    let other = self.int(other);
                    Constant::Term(self.arithmetic(op, term, other))
                }
                _ => return None,
            },
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.evaluate(left, args)?, self.evaluate(right, args)?);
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
            ExprKind::Swizzle(base, &[index]) => part(self.evaluate(base, args)?, index.into())?,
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
            ExprKind::Call { callee, args: operands } => {
                let operands = self.evaluate_all(operands, args)?;
                self.evaluate_intrinsic(callee, operands)?
            }
            _ => return None,
        };
        self.convert_constant(constant, ty)
    }

    fn evaluate_all(&mut self, exprs: &[Expr<'a>], args: &[Ty]) -> Option<&'a [Constant<'a>]> {
        let constants = exprs.iter().map(|expr| self.evaluate(expr, args)).collect::<Option<Vec<_>>>()?;
        Some(self.slice(&constants))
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

    fn evaluate_intrinsic(&mut self, callee: DeclRef<'a>, operands: &[Constant<'a>]) -> Option<Constant<'a>> {
        let ast::ExprKind::Name(op) = self.modifier(callee.decl, Attr::IntrinsicOp)?.args.first()?.kind else {
            return None;
        };
        let is_less = |a: Number, b: Number| a.binary(BinaryOp::Lt, b).is_some_and(Number::is_true);
        Some(Constant::Number(match (self.text(op), operands) {
            ("min", &[Constant::Number(a), Constant::Number(b)]) => {
                if is_less(b, a) {
                    b
                } else {
                    a
                }
            }
            ("max", &[Constant::Number(a), Constant::Number(b)]) => {
                if is_less(a, b) {
                    b
                } else {
                    a
                }
            }
            ("abs", &[Constant::Number(a)]) => {
                if a.to_float() < 0.0 {
                    a.unary(UnaryOp::Negate)
                } else {
                    a
                }
            }
            ("ceil", &[Constant::Number(a)]) => Number::from_float(a.scalar, a.to_float().ceil()),
            ("floor", &[Constant::Number(a)]) => Number::from_float(a.scalar, a.to_float().floor()),
            _ => return None,
        }))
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
            (_, _, TyKind::Vector(element, count)) => {
                let parts = (0..self.as_int(count)? as usize)
                    .map(|index| self.convert_constant(part(constant, index)?, element));
                let parts = parts.collect::<Option<Vec<_>>>()?;
                Some(Constant::List(self.slice(&parts)))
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
            TyKind::Struct(_) => self.fields(ty).iter().map(|field| field.ty).collect(),
            _ => return self.convert_constant(leaves.next()?, ty),
        };
        let parts = parts.into_iter().map(|part| self.unflatten(part, leaves)).collect::<Option<Vec<_>>>()?;
        Some(Constant::List(self.slice(&parts)))
    }
}

/// A scalar is each of its own parts, and the last part of a short list repeats.
fn part(constant: Constant<'_>, index: usize) -> Option<Constant<'_>> {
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
