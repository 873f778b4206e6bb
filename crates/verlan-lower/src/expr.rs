//! Expressions as values.

use verlan_base::options::Convention;
use verlan_base::{Number, Scalar};
use verlan_ir::function::Hint;
use verlan_ir::{Op, Space, Type, TypeKind, Value};
use verlan_sema::tree::{Body, Expr, ExprKind, Stmt, StmtKind};
use verlan_sema::ty::{Args, DeclRef, Ty};

use crate::frame::Scope;
use crate::place::{Access, Place};
use crate::report::Lowered;
use crate::types::Shape;
use crate::{Lowering, codes};

impl<'a> Lowering<'a, '_> {
    pub(crate) fn value(&mut self, expr: &'a Expr<'a>) -> Lowered<Value> {
        self.at(expr.span, |this| {
            // Chains of operators are the deepest trees, so they take the short way.
            if let ExprKind::Binary(op, left, right) = expr.kind {
                let (left, right) = (this.value(left)?, this.value(right)?);
                return this.with_precision_of(expr.ty, |this| this.binary(op, left, right));
            }
            let place = this.place_here(expr, Access::Read)?;
            this.read(&place)
        })
    }

    pub(crate) fn values(&mut self, exprs: &'a [Expr<'a>]) -> Lowered<Vec<Value>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// Reads an expression now, but keeps what is known of an interface value.
    pub(crate) fn operand(&mut self, expr: &'a Expr<'a>) -> Lowered<Place<'a>> {
        self.at(expr.span, |this| match this.place_here(expr, Access::Read)? {
            held @ Place::Held { .. } => Ok(held),
            place => this.read(&place).map(Place::Value),
        })
    }

    /// Evaluates an expression whose value is not wanted.
    pub(crate) fn effect(&mut self, expr: &'a Expr<'a>) -> Lowered<()> {
        self.place(expr, Access::Read).map(drop)
    }

    pub(crate) fn condition(&mut self, expr: &'a Expr<'a>) -> Lowered<Value> {
        let value = self.value(expr)?;
        match self.module.types[self.type_of(value)] {
            TypeKind::Scalar(_) => Ok(self.with_scalar(value, Scalar::Bool)),
            _ => self.fail(codes::BAD_OPERAND, "a condition must be a scalar"),
        }
    }

    pub(crate) fn index_value(&mut self, expr: &'a Expr<'a>) -> Lowered<Value> {
        let index = self.value(expr)?;
        Ok(if self.scalar_of(index)?.is_integer() { index } else { self.with_scalar(index, Scalar::I32) })
    }

    pub(crate) fn shape_of(&mut self, expr: &Expr<'a>) -> Lowered<Shape> {
        let ty = self.concrete(expr.ty);
        self.numeric_shape(ty)
    }

    pub(crate) fn lowered_type_of(&mut self, expr: &Expr<'a>) -> Lowered<Type> {
        let ty = self.concrete(expr.ty);
        self.lower_type(ty)
    }

    /// An expression that is never a place.
    pub(crate) fn computed_value(&mut self, expr: &'a Expr<'a>) -> Lowered<Value> {
        match expr.kind {
            ExprKind::Number(number) => self.number(number, expr.ty),
            ExprKind::String(text) => Ok(self.string(text)),
            ExprKind::Zero => self.lowered_type_of(expr).map(|ty| self.zero(ty)),
            ExprKind::Default => {
                let ty = self.concrete(expr.ty);
                let body = self.checked(|this| this.checker.default_value(ty))?;
                self.initial_value(body, &[])
            }
            ExprKind::Term(term) => {
                let (term, scalar) = (self.concrete(term), self.shape_of(expr)?.scalar);
                self.term(term, scalar)
            }
            ExprKind::Initializer(declaration) => self.initializer_of(declaration),
            ExprKind::AddressOf(place) => {
                let (place, ty) = (self.place(place, Access::Address)?, self.lowered_type_of(expr)?);
                self.pointer_to(&place, ty)
            }
            ExprKind::Offset(pointer, count) => self.offset(pointer, count),
            ExprKind::Unary(op, operand) => self.value(operand).and_then(|operand| self.unary(op, operand)),
            ExprKind::Binary(..) => self.value(expr),
            ExprKind::Conditional { condition, then, otherwise } => {
                let condition = self.condition(condition)?;
                self.branch(condition, Hint::None, |this, holds| {
                    this.value(if holds { then } else { otherwise }).map(Some)
                })
            }
            ExprKind::Select { condition, then, otherwise } => {
                let (condition, then, otherwise) = (self.value(condition)?, self.value(then)?, self.value(otherwise)?);
                self.select(condition, then, otherwise)
            }
            ExprKind::Aggregate(parts) => {
                let (mut parts, ty) = (self.items(parts)?, self.lowered_type_of(expr)?);
                self.mark_constant_fields(expr.ty, &mut parts);
                self.aggregate(ty, parts)
            }
            ExprKind::Expand { pattern, packs } => {
                let (items, ty) = (self.expansion(pattern, packs)?, self.lowered_type_of(expr)?);
                Ok(self.emit(Op::Construct, ty, &items))
            }
            ExprKind::PackPart(query, pack) => {
                self.lowered_type_of(expr).and_then(|ty| self.pack_part(query, pack, ty))
            }
            ExprKind::Flatten(parts) => {
                let (parts, ty) = (self.items(parts)?, self.lowered_type_of(expr)?);
                self.flatten(&parts, ty)
            }
            ExprKind::Assign(place, value) => {
                // It shows in `a[i++] = f(i)`: DXC takes the right side first, and slangc the left.
                let early = (self.options.convention == Convention::Dxc).then(|| self.value(value)).transpose()?;
                let place = self.place(place, Access::Write)?;
                let value = early.map_or_else(|| self.value(value), Ok)?;
                self.write(&place, value).map(|()| value)
            }

            ExprKind::SizeOf(of) => self.extent_as(expr, of, None, false),
            ExprKind::AlignOf(of) => self.extent_as(expr, of, None, true),
            ExprKind::ExtentIn { of, layout, is_alignment } => self.extent_as(expr, of, Some(layout), is_alignment),
            ExprKind::Length(array) => {
                self.place(array, Access::Read).and_then(|array| self.length_of(&array, Type::I32))
            }
            ExprKind::TypeTest(ty, bound) => {
                let (ty, bound) = (self.concrete(ty), self.concrete(bound));
                let holds = self.checker.is_subtype(ty, bound);
                Ok(self.bool(holds))
            }
            ExprKind::Holds(value, wanted) => {
                let (interface, wanted) = (self.concrete(value.ty), self.concrete(wanted));
                let value = self.operand(value)?;
                self.holds(&value, interface, wanted)
            }
            ExprKind::HeldConstant(subject, &constant) => {
                let (constant, ty) = (self.concrete_ref(constant), self.lowered_type_of(expr)?);
                let (interface, subject) = (self.concrete(subject.ty), self.operand(subject)?);
                self.held_constant(&subject, interface, constant, ty)
            }
            ExprKind::Asm(insts) => self.lowered_type_of(expr).and_then(|ty| self.asm_block(insts, ty)),
            _ => self.fail_again(),
        }
    }

    pub(crate) fn number(&mut self, number: Number, ty: Ty) -> Lowered<Value> {
        let ty = self.concrete(ty);
        let shape = self.numeric_shape(ty)?;
        let (ty, scalar) = (self.shape_type(shape), self.module.constants.number(number.convert(shape.scalar)));
        Ok(self.frame.builder.splat(&mut self.module, ty, scalar.into()))
    }

    fn extent_as(&mut self, expr: &'a Expr<'a>, of: Ty, layout: Option<Ty>, is_alignment: bool) -> Lowered<Value> {
        let (extent, scalar) = (self.extent_value(of, layout, is_alignment)?, self.shape_of(expr)?.scalar);
        Ok(self.with_scalar(extent, scalar))
    }

    /// All zeros, but for resources, which are undefined.
    pub(crate) fn zero(&mut self, ty: Type) -> Value {
        if self.is_plain_data(ty) || self.existentials.is_undefined(ty) {
            return self.module.zero(ty).into();
        }
        let Some(count) = self.module.types.part_count(ty) else { return self.undefined(ty) };
        let parts: Vec<Value> = (0..count)
            .map(|index| {
                let part = self.module.types.part(ty, index);
                self.zero(part)
            })
            .collect();
        self.emit(Op::Construct, ty, &parts)
    }

    fn initializer_of(&mut self, declaration: DeclRef<'a>) -> Lowered<Value> {
        let declaration = self.concrete_ref(declaration);
        match self.checked(|this| this.checker.initializer(declaration.decl))? {
            Some(body) => self.initial_value(body, declaration.args),
            None => self.fail_again(),
        }
    }

    /// Evaluates another declaration's initialiser here.
    pub(crate) fn initial_value(&mut self, body: Body<'a>, args: Args<'a>) -> Lowered<Value> {
        let [Stmt { kind: StmtKind::Return(Some(value)), .. }] = body.stmts else { return self.fail_again() };
        let outer = std::mem::replace(&mut self.frame.scope, Scope::new(body, args));
        let hoisted = std::mem::take(&mut self.frame.hoisted);
        let value = self.nested(|this| this.value(value));
        (self.frame.scope, self.frame.hoisted) = (outer, hoisted);
        value
    }

    /// The address of a place as a value of the pointer type `ty`, or else as a pointer into the place's own memory.
    pub(crate) fn pointer_to(&mut self, place: &Place<'a>, ty: Type) -> Lowered<Value> {
        let address = self.address(place)?;
        let is_device = self.as_pointer(address).is_some_and(|pointer| pointer.space == Space::Device);
        if is_device { self.as_type(address, ty) } else { Ok(address) }
    }

    fn offset(&mut self, pointer: &'a Expr<'a>, count: &'a Expr<'a>) -> Lowered<Value> {
        let (pointer, count) = (self.value(pointer)?, self.index_value(count)?);
        if self.as_pointer(pointer).is_some_and(|pointer| pointer.space == Space::Device) {
            return Ok(self.emit(Op::Offset, self.type_of(pointer), &[pointer, count]));
        }
        // Other memory has no addresses to compute with, but an element's neighbours can be named.
        match self.frame.builder.function.definition(pointer) {
            _ if self.module.as_number(count).is_some_and(|count| count.bits == 0) => Ok(pointer),
            Some((Op::Element, &[array, index])) => {
                let count = self.scalar_of(index).map(|scalar| self.with_scalar(count, scalar))?;
                let index = self.emit_binary(verlan_base::BinaryOp::Add, index, count);
                Ok(self.frame.builder.element(&mut self.module, array, index))
            }
            _ => self.fail(verlan_base::Code::UNSUPPORTED, "only a pointer to device memory can be moved"),
        }
    }
}
