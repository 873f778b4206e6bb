//! Rebuilds a function's expressions.
//!
//! A value that is used once, later in its own region, is written where it is used. One that reads memory is given a
//! name first if anything might write in between.

use std::fmt::{Display, Write};

use rustc_hash::FxHashMap;
use verlan_base::IdVec;
use verlan_ir::{
    Constant, ConstantKind, ControlId, Function, FunctionId, Inst, Module, Op, RegionId, Type, TypeKind, Value,
};

use crate::asm::{Argument, Instruction};
use crate::control::Construct;
use crate::dialect::Dialect;
use crate::expr::{Expr, Level, quoted};
use crate::writer::Writer;

/// An expression longer than this gets a name, which also bounds how deep they nest.
const MAX_INLINE_LENGTH: usize = 90;

#[derive(Default)]
pub struct Body {
    function: Option<FunctionId>,
    pub text: String,
    pub depth: usize,
    pub values: IdVec<Inst, Option<Expr>>,
    uses: IdVec<Inst, Uses>,
    source_names: FxHashMap<Inst, Box<str>>,
    /// Values that read memory and have not been written yet.
    waiting: Vec<Inst>,
    /// Whether the instruction being written has taken in one of those.
    reads: bool,
    /// The constructs around the current statement, the innermost last.
    pub constructs: Vec<(ControlId, Construct)>,
    /// Set where every variable is a constant of the file: spells one from its declaration and value.
    pub declare_constant: Option<fn(&str, &Expr) -> String>,
    /// What an entry point returns, where the language gives its outputs so.
    pub outputs: Option<Expr>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Uses {
    #[default]
    None,
    OnceIn(RegionId),
    Many,
}

impl Body {
    pub fn of(module: &Module, id: FunctionId) -> Body {
        let function = &module.functions[id];
        let mut uses = IdVec::filled(Uses::None, function.insts.len());
        let mut regions = vec![function.body];
        while let Some(region) = regions.pop() {
            for &inst in &function.regions[region].insts {
                if let Op::Control(control) = function.insts[inst].op {
                    regions.extend(&function.controls[control].regions);
                }
                // A vector of one scalar spells it once.
                let operands = function.operands(inst);
                let is_splat = function.insts[inst].op == Op::Construct
                    && matches!(module.types[function.insts[inst].ty], TypeKind::Vector(..))
                    && operands.iter().all(|&operand| operand == operands[0]);
                for used in
                    operands.iter().take(if is_splat { 1 } else { usize::MAX }).filter_map(|value| value.as_inst())
                {
                    uses[used] = if uses[used] == Uses::None { Uses::OnceIn(region) } else { Uses::Many };
                }
            }
        }
        let values = IdVec::filled(None, function.insts.len());
        Body {
            function: Some(id),
            values,
            uses,
            source_names: function.names.iter().cloned().collect(),
            depth: 1,
            ..Body::default()
        }
    }

    pub fn function(&self) -> FunctionId {
        self.function.expect("a function is being written")
    }
}

impl<'a, D: Dialect> Writer<'a, D> {
    pub fn function(&self) -> &'a Function {
        &self.module.functions[self.body.function()]
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.module.type_of(self.function(), value)
    }

    pub fn line(&mut self, text: impl Display) {
        _ = writeln!(self.body.text, "{:1$}{text}", "", self.body.depth * 4);
    }

    /// Says where the next line comes from.
    fn mark_line(&mut self) {
        if let Some((path, line)) = self.locate.and_then(|locate| locate(self.span)) {
            _ = writeln!(self.body.text, "#line {line} {}", quoted(&path));
        }
    }

    pub fn name_for(&mut self, inst: Inst, fallback: &str) -> String {
        self.names.local(self.body.source_names.get(&inst).map_or(fallback, |name| name), D::is_reserved)
    }

    /// Declares a variable, with a first value if it is given one.
    pub fn variable(&mut self, name: String, ty: Type, value: Option<&Expr>) -> Expr {
        self.declare_local("", name, ty, value, true)
    }

    /// Gives a name to a value that does not change.
    pub fn define(&mut self, name: String, value: &Expr) -> Expr {
        self.declare_local("", name, value.ty, Some(value), false)
    }

    fn declare_local(&mut self, prefix: &str, name: String, ty: Type, value: Option<&Expr>, is_mutable: bool) -> Expr {
        if let Some((declare, value)) = self.body.declare_constant.zip(value) {
            let name = self.global_name(&name);
            let declaration = D::declaration(self, &name, ty);
            self.declare(declare(&declaration, value));
            return Expr::atom(name, ty);
        }
        let declaration = D::local(self, &name, ty, is_mutable);
        self.mark_line();
        match value {
            Some(value) => self.line(format!("{prefix}{declaration} = {value};")),
            None => self.line(format!("{declaration};")),
        }
        Expr::atom(name, ty)
    }

    /// A new variable with no value.
    pub fn temporary(&mut self, ty: Type) -> Expr {
        let name = self.names.local("t", D::is_reserved);
        self.variable(name, ty, None)
    }

    /// A new variable that holds a value.
    pub fn copy(&mut self, value: &Expr) -> Expr {
        let name = self.names.local("t", D::is_reserved);
        self.variable(name, value.ty, Some(value))
    }

    /// The value in a form that can be repeated.
    pub fn bind(&mut self, value: Expr) -> Expr {
        if value.level == Level::Atom {
            return value;
        }
        let name = self.names.local("t", D::is_reserved);
        self.define(name, &value)
    }

    /// Gives a name to each read of memory that has not been written yet.
    pub fn settle_reads(&mut self) {
        for inst in std::mem::take(&mut self.body.waiting) {
            if let Some(value) = self.body.values[inst].take() {
                let name = self.name_for(inst, "t");
                self.body.values[inst] = Some(self.define(name, &value));
            }
        }
    }

    /// Writes a statement that may change memory.
    pub fn effect(&mut self, text: impl Display) {
        self.settle_reads();
        self.mark_line();
        self.line(text);
    }

    pub fn value(&mut self, value: Value) -> Expr {
        let Some(inst) = value.as_inst() else {
            let constant = self.constant(value.as_constant().expect("a value is an instruction or a constant"));
            return if constant.level == Level::List { self.bind(constant) } else { constant };
        };
        let function = self.function();
        match (function.insts[inst].op, function.operands(inst)) {
            (Op::Field(_) | Op::Element | Op::Offset | Op::BufferContent | Op::BufferCounter, _) => {
                return self.pointer_operand(value);
            }
            (Op::NonUniform, &[marked]) if self.is_resource(function.insts[inst].ty) => return self.value(marked),
            (Op::Load, &[from]) if self.is_resource(function.insts[inst].ty) => return D::load(self, from),
            _ => {}
        }
        if let Some(position) = self.body.waiting.iter().rposition(|&waiting| waiting == inst) {
            self.body.waiting.remove(position);
            self.body.reads = true;
        }
        self.body.values[inst].clone().unwrap_or(Expr::NOTHING)
    }

    pub fn values(&mut self, values: &[Value]) -> Vec<Expr> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    fn is_resource(&self, ty: Type) -> bool {
        let inner = self.module.types[self.innermost(ty)];
        matches!(
            inner,
            TypeKind::Texture(_)
                | TypeKind::Sampler { .. }
                | TypeKind::Buffer(_)
                | TypeKind::Stream { .. }
                | TypeKind::AccelerationStructure
        )
    }

    pub fn constant(&mut self, constant: Constant) -> Expr {
        let constants = &self.module.constants;
        let ty = constants.ty(constant);
        match constants.kind(constant) {
            &ConstantKind::Number(number) => D::number(self, number),
            ConstantKind::Zero | ConstantKind::Undefined => D::zero(self, ty),
            &ConstantKind::Global(global) => self.global(global),
            ConstantKind::String(text) => Expr::atom(quoted(text), ty),
            ConstantKind::Composite(parts) => {
                let parts = parts.iter().map(|&part| self.constant(part)).collect();
                self.construct(ty, parts)
            }
        }
    }

    pub fn write_inst(&mut self, inst: Inst, region: RegionId) {
        let function = self.function();
        let (data, operands) = (&function.insts[inst], function.operands(inst));
        self.span = data.span.or(self.span);
        self.body.reads = false;
        let Some(value) = self.expression(inst, operands) else { return };
        let effects = self.effects(inst);
        let reads = self.body.reads || effects.reads;
        let uses = self.body.uses[inst];
        if effects.writes {
            self.settle_reads();
        }
        if value.ty == Type::VOID || (uses == Uses::None && effects.writes) {
            let drop = if value.ty == Type::VOID { "" } else { D::DROP };
            return if value.level != Level::Atom {
                self.mark_line();
                self.line(format!("{drop}{value};"))
            };
        }
        let is_short = value.text.len() <= MAX_INLINE_LENGTH && !self.body.source_names.contains_key(&inst);
        let is_movable = !effects.writes && !effects.convergent && !data.precise && value.level != Level::List;
        let is_name = value.level == Level::Atom || (data.op == Op::Load && !value.text.contains(['(', '[', ' ']));
        let value = if uses == Uses::None || (is_name && !reads) {
            value
        } else if uses == Uses::OnceIn(region) && is_short && is_movable {
            self.body.waiting.extend(reads.then_some(inst));
            value
        } else {
            let name = self.name_for(inst, "t");
            self.declare_local(if data.precise { D::PRECISE } else { "" }, name, value.ty, Some(&value), false)
        };
        self.body.values[inst] = Some(value);
    }

    /// Writes an instruction that is a statement, or gives the expression for one that is not.
    fn expression(&mut self, inst: Inst, operands: &'a [Value]) -> Option<Expr> {
        let data = &self.function().insts[inst];
        let ty = data.ty;
        match data.op {
            Op::Load | Op::NonUniform if self.is_resource(ty) => {}
            Op::Load => return Some(D::load(self, operands[0])),
            Op::Store if self.module.is_undefined(operands[1]) => {}
            Op::Store => {
                let value = self.value(operands[1]);
                D::store(self, operands[0], value);
            }
            Op::Local => {
                let name = self.name_for(inst, "v");
                self.body.values[inst] = Some(self.variable(name, self.referent(ty).unwrap_or(ty), None));
            }
            // An address is spelled at each use, so what it is made of must not read memory.
            Op::Placeholder
            | Op::Field(_)
            | Op::Element
            | Op::Offset
            | Op::TexelPointer
            | Op::BufferContent
            | Op::BufferCounter => {
                if operands.iter().filter_map(|value| value.as_inst()).any(|used| self.body.waiting.contains(&used)) {
                    self.settle_reads();
                }
            }
            Op::ArrayLength => {
                let length = D::array_length(self, operands[0]);
                let length = length.unwrap_or_else(|| self.inexpressible("the length of this array", ty));
                return Some(self.coerce(length, ty));
            }
            Op::Call(callee) => return Some(self.call(callee, operands, ty)),
            Op::Discard => D::discard(self),
            Op::Asm(block) => return self.translate_asm(block, operands),
            Op::EmitVertex | Op::EndPrimitive => {
                let op = if data.op == Op::EmitVertex { spirv::Op::EmitVertex } else { spirv::Op::EndPrimitive };
                let arguments = operands.iter().map(|&stream| Argument::Value(stream)).collect();
                return Some(self.translate(&Instruction { op, ty, arguments, status: None }));
            }
            Op::InputAtVertex => return Some(Expr::call("GetAttributeAtVertex", self.values(operands), ty)),
            Op::Control(control) => self.write_control(control, operands),
            Op::Exit(control) => self.write_exit(control, operands),
            Op::Repeat(control) => self.write_repeat(control, operands),
            Op::Return | Op::Unreachable => self.write_return(operands),
            Op::ExtractDynamic => {
                let (whole, index) = (self.value(operands[0]), self.index(operands[1]));
                return Some(whole.index(index, ty));
            }
            op => return Some(self.operation(op, ty, operands)),
        }
        None
    }
}
