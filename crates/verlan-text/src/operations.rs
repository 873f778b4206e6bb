//! Operations on values, with the rewrites that all the languages need.

use verlan_base::{BinaryOp, Code, Number, Scalar, UnaryOp};
use verlan_ir::{MathOp, Op, Type, TypeKind, Value};

use crate::dialect::Dialect;
use crate::expr::{Expr, Form};
use crate::writer::Writer;

impl<D: Dialect> Writer<'_, D> {
    pub fn operation(&mut self, op: Op, ty: Type, operands: &[Value]) -> Expr {
        let mut rest = self.values(operands).into_iter();
        let mut next = || rest.next().expect("the IR gives an operation its operands");
        match op {
            Op::NonUniform => next(),
            Op::Unary(op) => match (op, self.shape(ty).0) {
                (UnaryOp::Negate, Scalar::Bool) => next(),
                (_, Scalar::Bool) => D::unary(self, UnaryOp::Not, next()),
                _ => D::unary(self, op, next()),
            },
            Op::Binary(op) => {
                let (left, mut right) = (next(), next());
                let (bits, numbers) = (self.shape(left.ty).0.bits(), self.module.as_numbers(operands[1]));
                let has = |wanted: &dyn Fn(&Number) -> bool| numbers.as_ref().map(|all| all.iter().any(wanted));
                if op.is_shift() && has(&|count| count.bits >= bits.into()) != Some(false) {
                    let mask = self.splat(right.ty, (bits - 1).into());
                    right = D::binary(self, BinaryOp::BitAnd, right.clone(), mask, right.ty);
                } else if matches!(op, BinaryOp::Div | BinaryOp::Rem) && has(&|it| it.bits == 0) == Some(true) {
                    // The languages refuse a divisor that is constantly zero.
                    right = self.copy(&right);
                }
                let mixes = D::HAS_SWIZZLES
                    && matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div)
                    && self.shape(ty).0 != Scalar::Bool;
                match (&left.form, &right.form) {
                    (_, Form::Splat(scalar)) if mixes => D::binary(self, op, left, Expr::clone(scalar), ty),
                    (Form::Splat(scalar), _) if mixes => D::binary(self, op, Expr::clone(scalar), right, ty),
                    _ => self.binary(op, left, right, ty),
                }
            }
            Op::Convert => D::convert(self, next(), ty),
            Op::Bitcast => D::bitcast(self, next(), ty),
            Op::Select => D::select(self, next(), next(), next()),
            Op::Extract(index) => self.part(&next(), index).unwrap_or_else(|| D::zero(self, ty)),

            Op::Shuffle(picks) => self.shuffle(next(), next(), &picks[..self.shape(ty).1.into()], ty),
            Op::Math(op) => self.math(op, rest.collect(), ty),
            Op::Construct => self.construct(ty, rest.collect()),
            Op::Template(template) => self.expand_template(template, &rest.collect::<Vec<_>>(), ty),
            Op::HeapResource => self.inexpressible("a resource whose type is chosen where it is used", ty),
            other => {
                self.diagnostics.error(Code::INTERNAL, self.span, format!("{other:?} reached a text back end"));
                Expr::atom("error", ty)
            }
        }
    }

    pub fn bitcast(&mut self, value: Expr, ty: Type) -> Expr {
        D::bitcast(self, value, ty)
    }

    pub fn binary(&mut self, op: BinaryOp, left: Expr, right: Expr, ty: Type) -> Expr {
        match (op, self.shape(left.ty)) {
            (BinaryOp::BitAnd, (Scalar::Bool, 1)) => Expr::infix(&left, "&&", &right, ty),
            (BinaryOp::BitOr, (Scalar::Bool, 1)) => Expr::infix(&left, "||", &right, ty),
            (BinaryOp::BitXor, (Scalar::Bool, _)) => D::binary(self, BinaryOp::Ne, left, right, ty),
            (BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::Eq | BinaryOp::Ne, _) => {
                D::binary(self, op, left, right, ty)
            }
            (_, (Scalar::Bool, _)) => self.binary_of_numbers(op, left, right, ty),
            _ => D::binary(self, op, left, right, ty),
        }
    }

    /// An operation on booleans, by way of integers.
    pub fn binary_of_numbers(&mut self, op: BinaryOp, left: Expr, right: Expr, ty: Type) -> Expr {
        let (left, right) = (self.cast(left, Scalar::U32), self.cast(right, Scalar::U32));
        let wide = if op.is_comparison() { ty } else { left.ty };
        let result = D::binary(self, op, left, right, wide);
        self.cast(result, Scalar::Bool)
    }

    fn math(&mut self, op: MathOp, mut operands: Vec<Expr>, ty: Type) -> Expr {
        use MathOp::*;
        let (scalar, count) = self.shape(operands[0].ty);
        match op {
            Any | All if count == 1 => operands.remove(0),
            Abs if !scalar.is_float() && !scalar.is_signed_integer() => operands.remove(0),
            Sign if !scalar.is_float() && !scalar.is_signed_integer() => {
                operands.push(self.splat(ty, 1));
                self.math(Min, operands, ty)
            }
            Min | Max if scalar == Scalar::Bool => {
                let op = if op == Min { BinaryOp::BitAnd } else { BinaryOp::BitOr };
                self.binary(op, operands.remove(0), operands.remove(0), ty)
            }
            Transpose => {
                let form = Form::Transpose(operands[0].clone().into());
                Expr { form, ..D::math(self, op, operands, ty) }
            }
            // A product with a vector can undo a transpose by running the other way.
            MatrixProduct if matches!(self.module.types[ty], TypeKind::Vector(..)) => {
                if let Some((matrix, Form::Transpose(stored))) =
                    operands.iter().map(|it| it.form.clone()).enumerate().find(|it| matches!(it.1, Form::Transpose(_)))
                {
                    operands[matrix] = *stored;
                    operands.swap(0, 1);
                }
                D::math(self, op, operands, ty)
            }
            Dot if count == 1 => self.binary(BinaryOp::Mul, operands.remove(0), operands.remove(0), ty),
            Length if count == 1 => self.math(Abs, operands, ty),
            Normalize if count == 1 => self.math(Sign, operands, ty),
            Distance | Reflect | Refract if count == 1 => {
                let widen = |(index, operand)| if index < 2 { self.resize(operand, 2) } else { operand };
                let operands: Vec<Expr> = operands.into_iter().enumerate().map(widen).collect();
                let wide = if op == Distance { ty } else { operands[0].ty };
                let result = D::math(self, op, operands, wide);
                self.resize(result, 1)
            }
            _ => D::math(self, op, operands, ty),
        }
    }

    pub fn construct(&mut self, ty: Type, mut parts: Vec<Expr>) -> Expr {
        match self.module.types[ty] {
            TypeKind::Struct(_) => parts.retain(|part| self.has_data(part.ty)),
            TypeKind::Array(..) if !self.has_data(ty) => parts.clear(),
            _ => {}
        }
        match parts.first() {
            None => D::zero(self, ty),
            Some(first) if self.is_splat(ty, &parts) => {
                Expr { form: Form::Splat(first.clone().into()), ..D::construct(self, ty, parts) }
            }
            Some(_) => D::construct(self, ty, parts),
        }
    }

    /// Whether the parts of a vector are all one scalar.
    pub fn is_splat(&self, ty: Type, parts: &[Expr]) -> bool {
        matches!(self.module.types[ty], TypeKind::Vector(..))
            && parts.iter().all(|part| part.text == parts[0].text && self.shape(part.ty).1 == 1)
    }

    /// A scalar or vector with `value` in every position.
    pub fn splat(&mut self, ty: Type, value: i128) -> Expr {
        let (scalar, count) = self.shape(ty);
        let element = D::number(self, Number::from_int(scalar, value));
        if count == 1 { element } else { D::construct(self, ty, vec![element; count.into()]) }
    }

    /// The elements of a vector at these positions.
    pub fn swizzle(&mut self, value: &Expr, picks: &[u8]) -> Expr {
        let scalar = self.shape(value.ty).0;
        let ty = self.vector(scalar, picks.len() as u8);
        if D::HAS_SWIZZLES || picks.len() == 1 {
            return value.swizzle(picks.iter().copied(), ty);
        }
        let value = self.bind(value.clone());
        D::construct(self, ty, picks.iter().map(|&pick| value.swizzle([pick], Type::scalar(scalar))).collect())
    }

    /// Each element of a scalar or vector.
    pub fn scalars(&mut self, value: Expr) -> Vec<Expr> {
        let count = self.shape(value.ty).1;
        let value = if count > 1 { self.bind(value) } else { value };
        (0..count).map(|index| self.elements(&value, index..index + 1)).collect()
    }

    /// The opposite of [`Self::scalars`].
    pub fn gather_scalars(&mut self, mut scalars: Vec<Expr>) -> Expr {
        let ty = self.vector(self.shape(scalars[0].ty).0, scalars.len() as u8);
        if scalars.len() == 1 { scalars.remove(0) } else { D::construct(self, ty, scalars) }
    }

    fn shuffle(&mut self, first: Expr, second: Expr, picks: &[u8], ty: Type) -> Expr {
        let length = self.shape(first.ty).1;
        if picks.iter().all(|&pick| pick < length) {
            let mut picked = self.swizzle(&first, picks);
            if D::HAS_SWIZZLES && picks.iter().all(|&pick| pick == picks[0]) {
                picked.form = Form::Splat(self.swizzle(&first, &picks[..1]).into());
            }
            return picked;
        }
        let sources = [self.bind(first), self.bind(second)];
        let runs = picks.chunk_by(|a, b| D::HAS_SWIZZLES && (*a < length) == (*b < length)).map(|run| {
            let (source, skipped) = if run[0] < length { (&sources[0], 0) } else { (&sources[1], length) };
            self.swizzle(source, &run.iter().map(|pick| pick - skipped).collect::<Vec<_>>())
        });
        let parts = runs.collect();
        D::construct(self, ty, parts)
    }

    /// A choice between values that the language's own operator does not take.
    pub fn select_by_branch(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Expr {
        let chosen = self.copy(otherwise);
        self.line(format!("if ({condition}) {{ {chosen} = {then}; }}"));
        chosen
    }
}
