//! Calls and accessors.
//!
//! `out` and `inout` mean copy-in and copy-out. The argument's own address is passed where that cannot be told apart,
//! and where the memory is shared, so that atomic operations in the callee work.

use smallvec::SmallVec;
use verlan_base::options::Convention;
use verlan_base::{Attr, Scalar, Span};
use verlan_ir::{FunctionId, Op, Space, Type, TypeKind, Value};
use verlan_sema::tree::{Expr, Mode, Param, Signature};
use verlan_sema::ty::{DeclId, DeclRef, Ty, TyKind};

use crate::annotation::{find, text_argument};
use crate::instance::{Instance, Passed};
use crate::place::{Access, Place, Step, is_read_only};
use crate::report::Lowered;
use crate::{Lowering, codes};

/// An evaluated argument. One for an `in` parameter has been read already, unless it is the `this` of an accessor.
#[derive(Clone)]
pub(crate) struct Argument<'a> {
    pub place: Place<'a>,
    pub span: Span,
}

pub(crate) type Arguments<'a> = SmallVec<[Argument<'a>; 4]>;

/// Takes the extra, last argument of a static member of an interface: the value that tells which type is meant.
const SUBJECT: Param<'static> =
    Param { name: "subject", ty: Ty::VOID, mode: Mode::In, is_constexpr: false, has_default: false, decl: None };

/// The operands of a call.
#[derive(Default)]
pub(crate) struct Operands {
    pub values: SmallVec<[Value; 4]>,
    pub passed: SmallVec<[Passed; 4]>,
    /// The arguments that must be written afterwards, by position, each from a copy.
    copies: SmallVec<[(usize, Value); 2]>,
}

impl<'a> Lowering<'a, '_> {
    pub(crate) fn call_expression(&mut self, callee: DeclRef<'a>, args: &'a [Expr<'a>]) -> Lowered<Place<'a>> {
        let callee = self.concrete_ref(callee);
        let args = self.arguments(callee.decl, args)?;
        self.call(callee, &args)
    }

    fn arguments(&mut self, callee: DeclId, args: &'a [Expr<'a>]) -> Lowered<Arguments<'a>> {
        let params = self.checker.signature(callee).params;
        let arguments = args.iter().enumerate().map(|(index, arg)| {
            let place = match params.get(index).map_or(Mode::In, |param| self.mode_of(param)) {
                Mode::In => self.operand(arg)?,
                Mode::Out | Mode::InOut => self.place(arg, Access::Write)?,
                Mode::Ref => self.place(arg, Access::Address)?,
                Mode::ConstRef => self.place(arg, Access::Read)?,
            };
            Ok(Argument { place, span: arg.span })
        });
        arguments.collect()
    }

    pub(crate) fn mode_of(&mut self, param: &Param<'a>) -> Mode {
        let is_reference = param.decl.and_then(|decl| self.find_attribute(decl, Attr::VkExtReference)).is_some();
        if is_reference { Mode::Ref } else { param.mode }
    }

    pub(crate) fn accessor(
        &mut self,
        storage: DeclRef<'a>,
        args: &'a [Expr<'a>],
        access: Access,
    ) -> Lowered<Place<'a>> {
        let accessors = self.checker.accessors(storage.decl);
        let direct = match access {
            Access::Read => accessors.get.or(accessors.by_ref),
            Access::Address if accessors.by_ref.is_some() => accessors.by_ref,
            _ if accessors.set.is_some() => None,
            _ => accessors.by_ref.or(accessors.get),
        };
        if let Some(decl) = direct {
            return self.call_expression(DeclRef { decl, ..storage }, args);
        }
        let Some(set) = accessors.set else { return self.fail(codes::MISSING_ACCESSOR, "this has no accessor") };
        let storage = self.concrete_ref(storage);
        let get = accessors.get.or(accessors.by_ref).map(|decl| DeclRef { decl, ..storage });
        let args = self.arguments(set, args)?.into_vec().into();
        Ok(Place::Accessor { get, set: DeclRef { decl: set, ..storage }, args })
    }

    /// Calls a function whose generic arguments are concrete.
    pub(crate) fn call(&mut self, callee: DeclRef<'a>, args: &[Argument<'a>]) -> Lowered<Place<'a>> {
        let callee = self.checked(|this| this.checker.implementation(callee))?;
        let signature = self.checked(|this| this.checker.signature(callee.decl))?;
        if let Some(opening) = self.opening(callee, signature, args.get(signature.params.len()))? {
            return self.dispatch(callee, opening, args);
        }
        let Some(args) = args.get(..signature.params.len()) else { return self.fail_again() };
        let attributes = self.checker.attributes(callee.decl);
        if find(attributes, Attr::PerRow).is_some()
            && let Some(result) = self.call_per_row(callee, signature, args)?
        {
            return Ok(result);
        }
        if let Some(intrinsic) = find(attributes, Attr::IntrinsicOp) {
            return self.intrinsic(text_argument(intrinsic, 0).unwrap_or_default(), callee, args);
        }
        let instruction = find(attributes, Attr::VkExtInstruction)
            .or(find(attributes, Attr::VkSpirvInstruction))
            .or(find(attributes, Attr::VkExtTypeDef));
        self.invoke(callee, args, |this, operands| match instruction {
            Some(instruction) => this.ext_instruction(instruction, callee, operands),
            None => {
                let function = this.instance(Instance { function: callee, params: operands.passed.clone() })?;
                Ok(this.call_helper(function, &operands.values))
            }
        })
    }

    pub(crate) fn call_helper(&mut self, function: FunctionId, operands: &[Value]) -> Value {
        self.emit(Op::Call(function), self.module.functions[function].result, operands)
    }

    /// Passes the arguments to the operation that `perform` emits, and then copies results out.
    pub(crate) fn invoke(
        &mut self,
        callee: DeclRef<'a>,
        args: &[Argument<'a>],
        perform: impl FnOnce(&mut Self, &Operands) -> Lowered<Value>,
    ) -> Lowered<Place<'a>> {
        let signature = self.checker.signature(callee.decl);
        let mut operands = Operands::default();
        for (index, arg) in args.iter().enumerate() {
            self.at(arg.span, |this| this.pass(callee, signature, args, index, &mut operands))?;
        }
        let error_slot = self.new_error_slot(callee)?;
        operands.values.extend(error_slot.iter().flat_map(|slot| slot.addresses()));
        let result = perform(self, &operands)?;
        for (index, copy) in operands.copies {
            let value = self.load(copy);
            self.at(args[index].span, |this| this.write(&args[index].place, value))?;
        }
        if let Some(slot) = error_slot {
            self.rethrow_from(slot)?;
        }
        match signature.returns_ref {
            true if self.as_pointer(result).is_none() => {
                self.fail(codes::RECURSION, "this reference depends on itself")
            }
            true => Ok(Place::Address(result)),
            false => Ok(Place::Value(result)),
        }
    }

    fn pass(
        &mut self,
        callee: DeclRef<'a>,
        signature: Signature<'a>,
        args: &[Argument<'a>],
        index: usize,
        operands: &mut Operands,
    ) -> Lowered<()> {
        let (param, place) = (signature.params.get(index).unwrap_or(&SUBJECT), &args[index].place);
        let is_this = signature.has_this && index == 0;
        let mode = self.mode_of(param);
        let address = match (mode, place) {
            (Mode::In, &Place::Held { value, held, .. }) => {
                operands.values.push(value);
                operands.passed.push(Passed::Held(held));
                return Ok(());
            }
            (Mode::In, _) => {
                let value = self.read(place)?;
                if param.is_constexpr {
                    self.require_constant(value);
                }
                self.pass_value(value, operands);
                return Ok(());
            }
            (Mode::Ref | Mode::ConstRef, &Place::Address(address)) => address,
            (Mode::Ref, _) if !is_this => self.address(place)?,
            (_, &Place::Address(address)) if self.may_pass_address(address, is_this, args, index) => address,
            _ => {
                let copy = if mode == Mode::Out {
                    let ty = self.checker.substitute(param.ty, callee.args);
                    self.lower_type(ty).map(|ty| self.local(ty))?
                } else {
                    self.read(place).map(|value| self.temporary(value))?
                };
                // A method may be called on what cannot be written; then it changes only the copy.
                if mode != Mode::ConstRef && (self.is_writable(place) || !is_this) {
                    operands.copies.push((index, copy));
                }
                copy
            }
        };
        operands.values.push(address);
        operands.passed.push(Passed::Address(self.type_of(address)));
        Ok(())
    }

    fn pass_value(&mut self, value: Value, operands: &mut Operands) {
        let is_shared = self.as_pointer(value).is_some_and(|pointer| pointer.space == Space::Workgroup);
        if let Some((Op::Element, &[array, index])) =
            self.frame.builder.function.definition(value).filter(|_| is_shared)
        {
            operands.values.extend([array, self.with_scalar(index, Scalar::I32)]);
            operands.passed.push(Passed::Element(self.type_of(array)));
        } else {
            operands.values.push(value);
            operands.passed.push(Passed::Value(self.type_of(value)));
        }
    }

    pub(crate) fn require_constant(&mut self, value: Value) {
        if value.as_constant().is_none() && !self.frame.constant_params.contains(&value) {
            self.emit(Op::RequireConstant, Type::VOID, &[value]);
        }
    }

    fn is_writable(&self, place: &Place<'a>) -> bool {
        match place {
            Place::Value(_) | Place::Held { .. } => false,
            Place::Address(address) => !self.module.is_read_only(&self.frame.builder.function, *address),
            Place::Accessor { .. } => true,
            Place::Part(inner, _) | Place::Elements(inner, ..) => self.is_writable(inner),
            Place::Bits { storage: inner, .. } | Place::Converted { inner, .. } => self.is_writable(inner),
        }
    }

    fn may_pass_address(&self, address: Value, is_this: bool, args: &[Argument<'a>], index: usize) -> bool {
        let Some(pointer) = self.as_pointer(address) else { return false };
        // A callee may read its own `out` parameter, but a mesh shader may not read its outputs.
        if pointer.space == Space::Output
            && !is_this
            && !matches!(self.module.types[pointer.pointee], TypeKind::Array(..))
        {
            return false;
        }
        // Slang leaves the result of aliasing open, and slangc passes addresses.
        if is_this || self.options.convention == Convention::Slangc || !self.is_plain_data(pointer.pointee) {
            return !is_read_only(pointer.space);
        }
        match pointer.space {
            Space::Function => {
                let root = self.frame.builder.function.root_of(address);
                !args.iter().enumerate().any(|(other, arg)| other != index && self.root_of(&arg.place) == Some(root))
            }
            Space::Private => false,
            space => !is_read_only(space),
        }
    }

    /// The variable that a place is in.
    fn root_of(&self, place: &Place<'a>) -> Option<Value> {
        match place {
            Place::Value(_) | Place::Held { .. } => None,
            Place::Address(address) => Some(self.frame.builder.function.root_of(*address)),
            Place::Accessor { args, .. } => self.root_of(&args.first()?.place),
            Place::Part(inner, _) | Place::Elements(inner, ..) => self.root_of(inner),
            Place::Bits { storage: inner, .. } | Place::Converted { inner, .. } => self.root_of(inner),
        }
    }

    /// Calls a `[__perRow]` function on each row, if one of its generic arguments is a matrix.
    fn call_per_row(
        &mut self,
        callee: DeclRef<'a>,
        signature: Signature<'a>,
        args: &[Argument<'a>],
    ) -> Lowered<Option<Place<'a>>> {
        let mut generic_args = callee.args.to_vec();
        let mut matrix = None;
        for arg in &mut generic_args {
            if let TyKind::Matrix(element, ..) = self.checker.kind(*arg) {
                let shape = *matrix.insert(self.numeric_shape(*arg)?);
                let length = if shape.has_rows() { shape.columns } else { shape.count() };
                let length = self.checker.intern(TyKind::Int(length.into()));
                *arg = self.checker.intern(TyKind::Vector(element, length));
            }
        }
        let Some(matrix) = matrix else { return Ok(None) };
        let for_row = DeclRef { args: self.checker.list(&generic_args), ..callee };
        if !matrix.has_rows() {
            return self.call(for_row, args).map(Some);
        }
        let is_split = |this: &mut Self, ty: Ty| {
            this.checker.substitute(ty, callee.args) != this.checker.substitute(ty, for_row.args)
        };
        let mut results = Vec::new();
        for row in 0..matrix.rows.into() {
            let mut row_args: Arguments<'a> = args.into();
            for (arg, param) in row_args.iter_mut().zip(signature.params) {
                if is_split(self, param.ty) {
                    arg.place = self.part(arg.place.clone(), Step::Fixed(row))?;
                }
            }
            let result = self.call(for_row, &row_args)?;
            results.push(self.read(&result)?);
        }
        let result = self.checker.substitute(signature.result, callee.args);
        let result = match is_split(self, signature.result) {
            true => self.lower_type(result).map(|ty| self.emit(Op::Construct, ty, &results))?,
            // One verdict on a whole matrix holds if it holds for each row.
            false if result == Ty::BOOL => results[1..]
                .iter()
                .fold(results[0], |all, &row| self.emit_binary(verlan_base::BinaryOp::BitAnd, all, row)),
            false => results[0],
        };
        Ok(Some(Place::Value(result)))
    }
}
