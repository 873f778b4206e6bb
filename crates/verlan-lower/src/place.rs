//! Places: expressions whose operands have been evaluated, once, and that can then be read and written at will.

use std::rc::Rc;

use smallvec::SmallVec;
use verlan_base::{BinaryOp, Id, Scalar};
use verlan_ir::types::{LayoutRules, Length, MemoryLayout, Pointer};
use verlan_ir::{Op, Space, Type, TypeKind, Value};
use verlan_sema::tree::{Expr, ExprKind};
use verlan_sema::ty::{DeclRef, Ty};

use crate::call::Argument;
use crate::report::Lowered;
use crate::{Lowering, codes};

#[derive(Clone)]
pub(crate) enum Place<'a> {
    /// It cannot be written.
    Value(Value),
    Address(Value),
    /// An interface value that is known to hold `value`. It cannot be written.
    Held {
        value: Value,
        held: Ty,
        interface: Ty,
    },
    /// A field, element or row of a place that has no address.
    Part(Rc<Place<'a>>, Step),
    /// Several elements of a scalar, vector, matrix or tuple, and the type that they make up.
    Elements(Rc<Place<'a>>, SmallVec<[Path; 4]>, Type),
    Bits {
        storage: Rc<Place<'a>>,
        offset: u8,
        width: u8,
        scalar: Scalar,
    },
    Accessor {
        get: Option<DeclRef<'a>>,
        set: DeclRef<'a>,
        args: Rc<[Argument<'a>]>,
    },
    Converted {
        inner: Rc<Place<'a>>,
        from: Ty,
        to: Ty,
    },
}

#[derive(Clone, Copy)]
pub(crate) enum Step {
    Fixed(u32),
    Dynamic(Value),
}

/// The indices that lead to an element: none in a scalar, one in a vector, two in a matrix.
type Path = SmallVec<[u8; 2]>;

/// What a place is wanted for, which chooses among accessors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    /// It may be read too.
    Write,
    Address,
}

impl<'a> Lowering<'a, '_> {
    pub(crate) fn place(&mut self, expr: &'a Expr<'a>, access: Access) -> Lowered<Place<'a>> {
        self.at(expr.span, |this| this.place_here(expr, access))
    }

    pub(crate) fn place_here(&mut self, expr: &'a Expr<'a>, access: Access) -> Lowered<Place<'a>> {
        match expr.kind {
            ExprKind::Local(local) => {
                self.frame.scope.places[local.index()].clone().map_or_else(|| self.fail_again(), Ok)
            }
            ExprKind::Variable(variable) => {
                let variable = self.concrete_ref(variable);
                self.variable(variable)
            }

            ExprKind::Field(base, index) => {
                let base = self.place(base, access)?;
                self.part(base, Step::Fixed(index))
            }
            ExprKind::Each(pack) => self.current_item(pack, access),
            ExprKind::BitField { storage, offset, width } => {
                let storage = Rc::new(self.place(storage, access)?);
                Ok(Place::Bits { storage, offset, width, scalar: self.shape_of(expr)?.scalar })
            }
            ExprKind::Index(base, index) => self.index(base, index, access),
            ExprKind::Swizzle(base, picks) => self.swizzle(base, picks.iter().map(|&column| (0, column)), expr, access),
            ExprKind::MatrixSwizzle(base, picks) => self.swizzle(base, picks.iter().copied(), expr, access),
            ExprKind::Content(buffer) => {
                let buffer = self.value(buffer)?;
                self.buffer_content(buffer, None).map(Place::Address)
            }
            ExprKind::Deref(pointer) => {
                let pointer = self.value(pointer)?;
                self.as_pointer(pointer).map_or_else(|| self.fail_again(), |_| Ok(Place::Address(pointer)))
            }
            ExprKind::Accessor { storage, args } => self.accessor(*storage, args, access),
            ExprKind::Call { callee, args } => self.call_expression(*callee, args),
            ExprKind::Temporary(value) if access != Access::Read => {
                let value = self.value(value)?;
                Ok(Place::Address(self.temporary(value)))
            }
            ExprKind::Temporary(value) => self.operand(value),
            ExprKind::Convert(inner) | ExprKind::ToInterface(inner) | ExprKind::FromInterface(inner) => {
                self.conversion(inner, expr.ty, access)
            }
            ExprKind::Update { place, old, value, gives_old } => {
                let place = self.place(place, Access::Write)?;
                let before = self.read(&place)?;
                self.bind(old, Place::Value(before))?;
                let after = self.value(value)?;
                self.write(&place, after)?;
                Ok(if access == Access::Read || gives_old {
                    Place::Value(if gives_old { before } else { after })
                } else {
                    place
                })
            }
            ExprKind::Let { local, value, body } => {
                let value = self.operand(value)?;
                self.bind(local, value)?;
                self.place(body, access)
            }
            ExprKind::Comma(first, second) => {
                self.effect(first)?;
                self.place(second, access)
            }
            _ => self.computed_value(expr).map(Place::Value),
        }
    }

    fn index(&mut self, base: &'a Expr<'a>, index: &'a Expr<'a>, access: Access) -> Lowered<Place<'a>> {
        let ty = self.concrete(base.ty);
        let base = self.place(base, access)?;
        let index = self.index_value(index)?;
        // The IR has no vector of one element and no matrix of one row.
        match self.shape(ty)? {
            Some(shape) if shape.count() == 1 || (shape.is_matrix && shape.rows == 1) => Ok(base),
            _ => self.part(base, Step::Dynamic(index)),
        }
    }

    fn swizzle(
        &mut self,
        base: &'a Expr<'a>,
        picks: impl Iterator<Item = (u8, u8)>,
        whole: &Expr<'a>,
        access: Access,
    ) -> Lowered<Place<'a>> {
        let ty = self.concrete(base.ty);
        let (rows, columns) = self.shape(ty)?.map_or((1, u8::MAX), |shape| (shape.rows, shape.columns));
        let mut base = self.place(base, access)?;
        let mut paths = SmallVec::<[Path; 4]>::new();
        for (row, column) in picks {
            if row >= rows || column >= columns {
                return self.fail(codes::BAD_OPERAND, "this swizzle names an element that does not exist");
            }
            paths.push(match &base {
                Place::Elements(_, inner, _) => inner[usize::from(row + column)].clone(),
                _ => (rows > 1).then_some(row).into_iter().chain((columns > 1).then_some(column)).collect(),
            });
        }
        if let Place::Elements(inner, ..) = &base {
            base = Place::clone(inner);
        }
        match &paths[..] {
            [only] => self.follow(base, only),
            _ => Ok(Place::Elements(Rc::new(base), paths, self.lowered_type_of(whole)?)),
        }
    }

    fn follow(&mut self, place: Place<'a>, path: &[u8]) -> Lowered<Place<'a>> {
        path.iter().try_fold(place, |place, &index| self.part(place, Step::Fixed(index.into())))
    }

    pub(crate) fn part(&mut self, place: Place<'a>, step: Step) -> Lowered<Place<'a>> {
        Ok(match (place, step) {
            (Place::Address(pointer), Step::Fixed(index)) => {
                Place::Address(self.frame.builder.part_address(&mut self.module, pointer, index))
            }
            (Place::Address(pointer), Step::Dynamic(index)) => {
                Place::Address(self.frame.builder.element(&mut self.module, pointer, index))
            }
            (Place::Value(whole), _) => Place::Value(self.part_value(whole, step)),
            (Place::Elements(base, paths, _), Step::Fixed(index)) => {
                self.follow(Place::clone(&base), &paths[index as usize])?
            }
            (place, _) => Place::Part(Rc::new(place), step),
        })
    }

    fn part_value(&mut self, whole: Value, step: Step) -> Value {
        let ty = self.type_of(whole);
        match step {
            Step::Fixed(index) => self.extract(whole, index),
            Step::Dynamic(index) => {
                let part = self.module.types.part(ty, 0);
                self.emit(Op::ExtractDynamic, part, &[whole, index])
            }
        }
    }

    /// The address of what a constant buffer holds, or of the array in another kind of buffer. A byte address buffer is
    /// seen as an array of `seen_as`.
    pub(crate) fn buffer_content(&mut self, handle: Value, seen_as: Option<Type>) -> Lowered<Value> {
        use verlan_ir::types::BufferKind::{ByteAddress, Constant, ParameterBlock, Texture};
        let TypeKind::Buffer(buffer) = self.module.types[self.type_of(handle)] else {
            return self.fail(codes::BAD_INTRINSIC, "this is not a buffer");
        };
        let element = seen_as.filter(|_| buffer.kind == ByteAddress).unwrap_or(buffer.element);
        let (pointee, space, rules) = match buffer.kind {
            Constant | ParameterBlock => (buffer.element, Space::Uniform, LayoutRules::Std140),
            Texture => (buffer.element, Space::Storage, LayoutRules::Std430),
            _ => (self.module.types.array(element, Length::Unbounded), Space::Storage, LayoutRules::Std430),
        };
        let layout = Some(MemoryLayout { rules: buffer.rules.unwrap_or(rules), order: buffer.order });
        let pointer = self.module.types.intern(TypeKind::Pointer(Pointer { pointee, space, layout }));
        Ok(self.emit(Op::BufferContent, pointer, &[handle]))
    }

    pub(crate) fn address(&mut self, place: &Place<'a>) -> Lowered<Value> {
        match *place {
            Place::Address(address) => Ok(address),
            _ => self.fail(codes::NO_ADDRESS, "this needs an address, but it is not a variable or a part of one"),
        }
    }

    pub(crate) fn read(&mut self, place: &Place<'a>) -> Lowered<Value> {
        match *place {
            Place::Value(value) => Ok(value),
            Place::Address(address) => Ok(self.load(address)),
            Place::Held { value, held, interface } => self.convert(value, held, interface),
            Place::Part(ref base, step) => self.read(base).map(|whole| self.part_value(whole, step)),
            Place::Elements(ref base, ref paths, ty) => {
                self.read(base).map(|whole| self.read_elements(whole, paths, ty))
            }
            Place::Bits { ref storage, offset, width, scalar } => {
                let storage = self.read(storage)?;
                let bits = self.scalar_of(storage)?.bits();
                let working = Scalar::integer(bits, scalar.is_signed_integer());
                let storage = self.with_scalar(storage, working);
                let (above, unused) = (self.uint(bits - u32::from(offset + width)), self.uint(bits - u32::from(width)));
                let at_top = self.emit_binary(BinaryOp::Shl, storage, above);
                let value = self.emit_binary(BinaryOp::Shr, at_top, unused);
                Ok(self.with_scalar(value, scalar))
            }
            Place::Accessor { get: Some(get), ref args, .. } => self.call(get, args).and_then(|got| self.read(&got)),
            Place::Accessor { get: None, .. } => self.fail(codes::MISSING_ACCESSOR, "this can be set but not read"),
            Place::Converted { ref inner, from, to } => {
                self.read(inner).and_then(|value| self.convert(value, from, to))
            }
        }
    }

    fn read_elements(&mut self, whole: Value, paths: &[Path], ty: Type) -> Value {
        if let TypeKind::Vector(..) = self.module.types[self.type_of(whole)] {
            let picks = std::array::from_fn(|index| paths.get(index).map_or(0, |path| path[0]));
            return self.emit(Op::Shuffle(picks), ty, &[whole, whole]);
        }
        let elements: SmallVec<[Value; 4]> =
            paths.iter().map(|path| path.iter().fold(whole, |part, &index| self.extract(part, index.into()))).collect();
        self.emit(Op::Construct, ty, &elements)
    }

    pub(crate) fn write(&mut self, place: &Place<'a>, value: Value) -> Lowered<()> {
        match *place {
            Place::Value(_) | Place::Held { .. } => self.fail(codes::NO_ADDRESS, "this cannot be assigned to"),
            Place::Address(address) => self.store(address, value),
            Place::Part(ref base, step) => self.write_in_copy(base, |this, copy| {
                let part = this.part(copy, step)?;
                this.write(&part, value)
            }),
            // Element by element, since other invocations may own the rest of the vector.
            Place::Elements(ref base, ref paths, _) => self.write_in_copy(base, |this, whole| {
                for (index, path) in (0..).zip(paths) {
                    let (target, element) = (this.follow(whole.clone(), path)?, this.extract(value, index));
                    this.write(&target, element)?;
                }
                Ok(())
            }),
            Place::Bits { ref storage, offset, width, .. } => {
                let old = self.read(storage)?;
                let scalar = self.scalar_of(old)?;
                let mask = ((1i128 << width) - 1) << offset;
                let (ours, others, offset) =
                    (self.int(scalar, mask), self.int(scalar, !mask), self.uint(offset.into()));
                let value = self.with_scalar(value, scalar);
                let shifted = self.emit_binary(BinaryOp::Shl, value, offset);
                let ours = self.emit_binary(BinaryOp::BitAnd, shifted, ours);
                let others = self.emit_binary(BinaryOp::BitAnd, old, others);
                let new = self.emit_binary(BinaryOp::BitOr, others, ours);
                self.write(storage, new)
            }
            Place::Accessor { set, ref args, .. } => {
                let mut args = args.to_vec();
                args.push(Argument { place: Place::Value(value), span: self.frame.builder.span });
                self.call(set, &args).map(drop)
            }
            Place::Converted { ref inner, from, to } => self.write_converted(inner, value, to, from),
        }
    }

    /// Lets `change` write parts of `place` through an address: its own, or that of a copy which is then written back.
    fn write_in_copy(
        &mut self,
        place: &Place<'a>,
        change: impl FnOnce(&mut Self, Place<'a>) -> Lowered<()>,
    ) -> Lowered<()> {
        if let Place::Address(_) = place {
            return change(self, place.clone());
        }
        let whole = self.read(place)?;
        let copy = self.temporary(whole);
        change(self, Place::Address(copy))?;
        let whole = self.load(copy);
        self.write(place, whole)
    }

    fn write_converted(&mut self, place: &Place<'a>, value: Value, from: Ty, to: Ty) -> Lowered<()> {
        if let (Some(narrow), Some(wide)) = (self.shape(from)?, self.shape(to)?)
            && narrow.count() < wide.count()
            && (narrow.count() > 1 || narrow.is_matrix)
        {
            // Reading truncated the place, so writing changes only what was read.
            let kept = (0..narrow.rows).flat_map(|row| (0..narrow.columns).map(move |column| (row, column)));
            let elements = self.leaves_of(&[value])?;
            return self.write_in_copy(place, |this, whole| {
                for ((row, column), element) in kept.zip(elements) {
                    let path = if wide.has_rows() { &[row, column][..] } else { &[row + column] };
                    let (target, element) = (this.follow(whole.clone(), path)?, this.with_scalar(element, wide.scalar));
                    this.write(&target, element)?;
                }
                Ok(())
            });
        }
        let value = self.convert(value, from, to)?;
        self.write(place, value)
    }

    pub(crate) fn store(&mut self, address: Value, value: Value) -> Lowered<()> {
        let Some(pointer) = self.as_pointer(address).filter(|pointer| !is_read_only(pointer.space)) else {
            return self.fail(codes::NO_ADDRESS, "a shader parameter cannot be written");
        };
        if pointer.pointee != Type::VOID {
            let value = self.as_type(value, pointer.pointee)?;
            self.frame.builder.store(address, value);
        }
        Ok(())
    }
}

pub(crate) fn is_read_only(space: Space) -> bool {
    matches!(space, Space::Parameter | Space::Uniform | Space::Specialization | Space::Input)
}
