//! The state of the function that is being built, and short ways to add to it.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use verlan_base::{BinaryOp, Number, Scalar, Span};
use verlan_ir::function::Hint;
use verlan_ir::types::Pointer;
use verlan_ir::{Builder, ConstantKind, ControlId, ControlKind, Function, FunctionId, Op, Type, TypeKind, Value};
use verlan_sema::tree::{Body, Local, LocalId, Stmt};
use verlan_sema::ty::{Args, DeclRef, Ty};

use crate::Lowering;
use crate::place::Place;
use crate::report::Lowered;
use crate::stmt::JumpTarget;
use crate::throw::{ErrorSlot, Handler};

pub(crate) struct Frame<'a> {
    /// `None` outside every function.
    pub id: Option<FunctionId>,
    pub builder: Builder,
    pub scope: Scope<'a>,
    pub returns_ref: bool,
    /// The statements that enclose the current one and can be left by name.
    pub targets: Vec<JumpTarget>,
    /// The `defer` statements that are waiting, outermost first.
    pub deferred: Vec<&'a [Stmt<'a>]>,
    /// The `catch` statements that enclose the current statement, outermost first.
    pub handlers: Vec<Handler>,
    /// Where the function leaves an error for its caller.
    pub error_slot: Option<ErrorSlot>,
    /// The constructs that control can come out of.
    exited: FxHashSet<ControlId>,
    /// Locals that got their memory before their `switch`, because later cases can see them.
    pub hoisted: FxHashSet<LocalId>,
    /// Parameters that every caller has already required to be constant.
    pub constant_params: Vec<Value>,
    /// Values and variables that the source declares `precise`.
    pub precise: Vec<Value>,
}

/// The typed body that is being read.
#[derive(Default)]
pub(crate) struct Scope<'a> {
    pub args: Args<'a>,
    /// Inside an expansion, the position of the item that `each` stands for.
    pub item: Option<usize>,
    pub locals: &'a [Local<'a>],
    /// One for each local, once its declaration has been passed.
    pub places: Vec<Option<Place<'a>>>,
}

impl<'a> Scope<'a> {
    pub fn new(body: Body<'a>, args: Args<'a>) -> Self {
        Scope { args, item: None, locals: body.locals, places: vec![None; body.locals.len()] }
    }
}

impl Frame<'_> {
    pub fn outside() -> Self {
        Self::new(None, Function::new("", Type::VOID, Span::NONE))
    }

    fn new(id: Option<FunctionId>, function: Function) -> Self {
        Frame {
            id,
            builder: Builder::new(function),
            scope: Scope::default(),
            returns_ref: false,
            targets: Vec::new(),
            deferred: Vec::new(),
            handlers: Vec::new(),
            error_slot: None,
            exited: FxHashSet::default(),
            hoisted: FxHashSet::default(),
            constant_params: Vec::new(),
            precise: Vec::new(),
        }
    }
}

impl<'a> Lowering<'a, '_> {
    /// Gives a declared function its code. Another function may be half built.
    pub(crate) fn build<T>(&mut self, id: FunctionId, fill: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        let mut frame = Frame::new(Some(id), self.module.functions[id].clone());
        frame.builder.precise = self.options.source.precise_floats;
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = self.nested(fill);
        if result.is_ok() {
            self.return_undefined();
            self.spread_precise();
        }
        let frame = std::mem::replace(&mut self.frame, outer);
        if result.is_ok() {
            self.module.functions[id] = frame.builder.function;
        }
        result
    }

    pub(crate) fn return_value(&mut self, value: Value) {
        let operands = if self.frame.builder.function.result == Type::VOID { &[][..] } else { &[value] };
        self.frame.builder.terminate(Op::Return, operands);
    }

    pub(crate) fn return_undefined(&mut self) {
        let value = self.undefined(self.frame.builder.function.result);
        self.return_value(value);
    }

    /// Runs `work` with its instructions and errors placed at `span`.
    #[inline]
    pub(crate) fn at<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.builder.span;
        self.frame.builder.span = span.or(outer);
        let result = work(self);
        self.frame.builder.span = outer;
        result
    }

    /// A type of the current body, under the instance's generic arguments.
    pub(crate) fn concrete(&mut self, ty: Ty) -> Ty {
        self.checker.substitute_at(ty, self.frame.scope.args, self.frame.scope.item)
    }

    pub(crate) fn concrete_ref(&mut self, declaration: DeclRef<'a>) -> DeclRef<'a> {
        self.checker.substitute_ref_at(declaration, self.frame.scope.args, self.frame.scope.item)
    }

    pub(crate) fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.frame.builder.emit(&mut self.module, op, ty, operands)
    }

    pub(crate) fn type_of(&self, value: Value) -> Type {
        self.frame.builder.type_of(&self.module, value)
    }

    pub(crate) fn as_pointer(&self, value: Value) -> Option<Pointer> {
        self.module.types.as_pointer(self.type_of(value))
    }

    pub(crate) fn int(&mut self, scalar: Scalar, value: i128) -> Value {
        self.module.constants.number(Number::from_int(scalar, value)).into()
    }

    pub(crate) fn uint(&mut self, value: u32) -> Value {
        self.int(Scalar::U32, value.into())
    }

    pub(crate) fn bool(&mut self, value: bool) -> Value {
        self.int(Scalar::Bool, value.into())
    }

    pub(crate) fn string(&mut self, text: &str) -> Value {
        let ty = self.module.types.intern(TypeKind::String);
        self.module.constants.intern(ty, ConstantKind::String(text.into())).into()
    }

    pub(crate) fn as_string(&self, value: Value) -> Option<Rc<str>> {
        match self.module.constants.kind(value.as_constant()?) {
            ConstantKind::String(text) => Some(text.clone()),
            _ => None,
        }
    }

    pub(crate) fn undefined(&mut self, ty: Type) -> Value {
        self.module.undefined(ty).into()
    }

    /// What an expression of type `void` gives.
    pub(crate) fn nothing(&mut self) -> Value {
        self.undefined(Type::VOID)
    }

    pub(crate) fn load(&mut self, pointer: Value) -> Value {
        self.frame.builder.load(&mut self.module, pointer)
    }

    pub(crate) fn local(&mut self, ty: Type) -> Value {
        self.frame.builder.local(&mut self.module, ty)
    }

    /// The address of a new variable that holds `value`.
    pub(crate) fn temporary(&mut self, value: Value) -> Value {
        let address = self.local(self.type_of(value));
        self.frame.builder.store(address, value);
        address
    }

    pub(crate) fn extract(&mut self, composite: Value, index: u32) -> Value {
        self.frame.builder.extract(&mut self.module, composite, index)
    }

    pub(crate) fn insert(&mut self, composite: Value, index: u32, part: Value) -> Value {
        self.emit(Op::Insert(index), self.type_of(composite), &[composite, part])
    }

    pub(crate) fn emit_binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.frame.builder.binary(&mut self.module, op, left, right)
    }

    pub(crate) fn name_value(&mut self, value: Value, name: &str) {
        // The core library's names would only show up, after inlining, among the user's.
        if let Some(inst) = value.as_inst().filter(|_| self.frame.builder.function.span.is_user()) {
            self.frame.builder.function.names.push((inst, name.into()));
        }
    }

    /// Leaves a construct, unless the current region has ended.
    pub(crate) fn exit(&mut self, control: ControlId, results: &[Value]) {
        if !self.frame.builder.is_terminated() {
            self.frame.exited.insert(control);
            self.frame.builder.terminate(Op::Exit(control), results);
        }
    }

    /// Adds a construct whose regions `fill` fills in turn. Each gives the construct's result, if it has one.
    pub(crate) fn construct(
        &mut self,
        kind: ControlKind,
        operands: &[Value],
        hint: Hint,
        mut fill: impl FnMut(&mut Self, ControlId, usize) -> Lowered<Option<Value>>,
    ) -> Lowered<Value> {
        let outer = self.frame.builder.region;
        let control = self.frame.builder.control(kind, operands, hint);
        let mut result_type = None;
        for index in 0..self.frame.builder.function.controls[control].regions.len() {
            self.frame.builder.enter(control, index);
            let result = fill(self, control, index)?.filter(|&value| self.type_of(value) != Type::VOID);
            let ty = result.map(|value| self.type_of(value));
            if result_type.is_some() && ty.is_some() && result_type != ty {
                return self.fail(crate::codes::BAD_OPERAND, "cannot choose between addresses in different memories");
            }
            result_type = result_type.or(ty);
            self.exit(control, result.as_slice());
        }
        self.frame.builder.region = outer;
        if !self.frame.exited.contains(&control) {
            self.frame.builder.terminate(Op::Unreachable, &[]);
        }
        Ok(match result_type {
            Some(ty) => self.frame.builder.add_result(control, ty),
            None => self.nothing(),
        })
    }

    /// Runs `side` for each way that `condition` can go.
    pub(crate) fn branch(
        &mut self,
        condition: Value,
        hint: Hint,
        mut side: impl FnMut(&mut Self, bool) -> Lowered<Option<Value>>,
    ) -> Lowered<Value> {
        match self.module.as_number(condition) {
            Some(known) => Ok(side(self, known.is_true())?.unwrap_or_else(|| self.nothing())),
            None => self.construct(ControlKind::If, &[condition], hint, |this, _, index| side(this, index == 0)),
        }
    }
}
