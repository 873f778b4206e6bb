//! Appends instructions to a function.

use verlan_base::{BinaryOp, Number, Scalar, Span};

use crate::function::Hint;
use crate::{Control, ControlId, ControlKind, Function, Inst, Module, Op, Region, RegionId, Space, Type, Value};

/// Owns the function while it is built. Methods take the module, so several builders can be open at once.
#[derive(Debug)]
pub struct Builder {
    pub function: Function,
    /// Where instructions go.
    pub region: RegionId,
    /// Given to each new instruction.
    pub span: Span,
    pub precise: bool,
    pub relaxed: bool,
}

impl Builder {
    pub fn new(function: Function) -> Builder {
        Builder { region: function.body, span: function.span, precise: false, relaxed: false, function }
    }

    /// Appends an operation, unless it folds to a constant or to a value that exists.
    pub fn emit(&mut self, module: &mut Module, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.fold(module, op, ty, operands).unwrap_or_else(|| self.push(op, ty, operands).into())
    }

    /// Appends exactly this instruction.
    pub fn push(&mut self, op: Op, ty: Type, operands: &[Value]) -> Inst {
        let inst = self.function.add_inst(op, ty, operands, self.span);
        let data = &mut self.function.insts[inst];
        (data.precise, data.relaxed) = (self.precise, self.relaxed);
        self.function.regions[self.region].insts.push(inst);
        inst
    }

    pub fn type_of(&self, module: &Module, value: Value) -> Type {
        module.type_of(&self.function, value)
    }

    /// Whether the current region has its terminator.
    pub fn is_terminated(&self) -> bool {
        let last = self.function.regions[self.region].insts.last();
        last.is_some_and(|&inst| self.function.insts[inst].op.is_terminator())
    }

    /// Ends the current region, unless it has ended.
    pub fn terminate(&mut self, op: Op, operands: &[Value]) {
        if !self.is_terminated() {
            self.push(op, Type::VOID, operands);
        }
    }

    /// Appends a construct with empty regions. The caller fills each, and then sets `region` back.
    pub fn control(&mut self, kind: ControlKind, operands: &[Value], hint: Hint) -> ControlId {
        let count = match &kind {
            ControlKind::Block | ControlKind::Loop { .. } => 1,
            ControlKind::If => 2,
            ControlKind::Switch { labels } => labels.len() + 1,
        };
        let regions = (0..count).map(|_| self.function.regions.push(Region::default())).collect();
        let control = self.function.controls.push(Control { kind, regions, results: Vec::new(), hint });
        self.push(Op::Control(control), Type::VOID, operands);
        control
    }

    /// Continues in one of a construct's regions.
    pub fn enter(&mut self, control: ControlId, index: usize) {
        self.region = self.function.controls[control].regions[index];
    }

    pub fn add_result(&mut self, control: ControlId, ty: Type) -> Value {
        let inst = self.function.add_inst(Op::Placeholder, ty, &[], self.span);
        self.function.controls[control].results.push(inst);
        inst.into()
    }

    /// Adds a parameter to the current region.
    pub fn add_param(&mut self, ty: Type) -> Value {
        let inst = self.function.add_inst(Op::Placeholder, ty, &[], self.span);
        self.function.regions[self.region].params.push(inst);
        inst.into()
    }

    pub fn local(&mut self, module: &mut Module, ty: Type) -> Value {
        let pointer = module.types.pointer(ty, Space::Function);
        self.push(Op::Local, pointer, &[]).into()
    }

    pub fn load(&mut self, module: &mut Module, pointer: Value) -> Value {
        let ty = module.types.as_pointer(self.type_of(module, pointer)).expect("a pointer").pointee;
        self.emit(module, Op::Load, ty, &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.push(Op::Store, Type::VOID, &[pointer, value]);
    }

    pub fn field(&mut self, module: &mut Module, pointer: Value, index: u32) -> Value {
        let ty = module.types.part_pointer(self.type_of(module, pointer), index);
        self.emit(module, Op::Field(index), ty, &[pointer])
    }

    pub fn element(&mut self, module: &mut Module, pointer: Value, index: Value) -> Value {
        let ty = module.types.part_pointer(self.type_of(module, pointer), 0);
        self.emit(module, Op::Element, ty, &[pointer, index])
    }

    /// The address of a field, element or row.
    pub fn part_address(&mut self, module: &mut Module, pointer: Value, index: u32) -> Value {
        let pointee = module.types.as_pointer(self.type_of(module, pointer)).expect("a pointer").pointee;
        if module.types.as_struct(pointee).is_some() {
            return self.field(module, pointer, index);
        }
        let index = module.constants.number(Number::from_int(Scalar::U32, index.into()));
        self.element(module, pointer, index.into())
    }

    pub fn extract(&mut self, module: &mut Module, composite: Value, index: u32) -> Value {
        let ty = module.types.part(self.type_of(module, composite), index);
        self.emit(module, Op::Extract(index), ty, &[composite])
    }

    pub fn binary(&mut self, module: &mut Module, op: BinaryOp, left: Value, right: Value) -> Value {
        let ty = self.type_of(module, left);
        let ty = if op.is_comparison() { module.types.with_scalar(ty, Scalar::Bool) } else { ty };
        self.emit(module, Op::Binary(op), ty, &[left, right])
    }

    /// A scalar or vector with another element type.
    pub fn convert(&mut self, module: &mut Module, value: Value, to: Scalar) -> Value {
        let from = self.type_of(module, value);
        let ty = module.types.with_scalar(from, to);
        if ty == from { value } else { self.emit(module, Op::Convert, ty, &[value]) }
    }

    /// A value of type `ty` with `scalar` in every position.
    pub fn splat(&mut self, module: &mut Module, ty: Type, scalar: Value) -> Value {
        let Some(count) = module.types.part_count(ty) else { return scalar };
        let part = module.types.part(ty, 0);
        let part = self.splat(module, part, scalar);
        self.emit(module, Op::Construct, ty, &vec![part; count as usize])
    }
}
