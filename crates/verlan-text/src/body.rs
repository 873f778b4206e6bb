//! Rebuilds a function's expressions.
//!
//! A value that is used once, later in its own region, is written where it is used. One that reads memory is given a
//! name first if anything might write in between.

use std::fmt::{Display, Write};

use rustc_hash::FxHashMap;
use verlan_base::IdVec;
use verlan_ir::{
    Constant, ConstantKind, ControlId, Effects, Function, FunctionId, Inst, Module, Op, RegionId, Type, TypeKind, Value,
};

use crate::asm::{Argument, Instruction};
use crate::control::Construct;
use crate::dialect::Dialect;
use crate::expr::{Expr, Form, Level, quoted};
use crate::names;
use crate::uses::{self, Uses};
use crate::writer::Writer;

/// An expression longer than this gets a name, which also bounds how deep they nest.
pub const MAX_INLINE_LENGTH: usize = 90;

#[derive(Default)]
pub struct Body {
    function: Option<FunctionId>,
    pub text: String,
    pub depth: usize,
    pub values: IdVec<Inst, Option<Expr>>,
    pub uses: IdVec<Inst, Uses>,
    source_names: FxHashMap<Inst, Box<str>>,
    /// For values with no name of their own, that of the field which they come from or go to.
    field_names: FxHashMap<Inst, Box<str>>,
    /// Values that read memory and have not been written yet.
    waiting: Vec<Inst>,
    /// Whether the instruction being written has taken in one of those.
    pub reads: bool,
    /// The last `Insert` whose variable its one user may go on to change.
    open_insert: Option<Inst>,
    /// The constructs around the current statement, the innermost last.
    pub constructs: Vec<(ControlId, Construct)>,
    /// Set where every variable is a constant of the file: spells one from its declaration and value.
    pub declare_constant: Option<fn(&str, &Expr) -> String>,
    /// What an entry point returns, where the language gives its outputs so.
    pub outputs: Option<Expr>,
}

impl Body {
    pub fn of<D: Dialect>(module: &Module, id: FunctionId) -> Body {
        let function = &module.functions[id];
        // The object of an inlined method reads better in place.
        let is_telling = |(inst, name): &&(Inst, Box<str>)| &**name != "this" || function.params().contains(inst);
        Body {
            function: Some(id),
            values: IdVec::filled(None, function.insts.len()),
            uses: uses::count(module, function, D::HAS_SWIZZLES),
            source_names: function.names.iter().filter(is_telling).cloned().collect(),
            field_names: names::of_fields(module, function),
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
    pub fn mark_line(&mut self) {
        if let Some((path, line)) = self.locate.and_then(|locate| locate(self.span)) {
            _ = writeln!(self.body.text, "#line {line} {}", quoted(&path));
        }
    }

    pub fn name_for(&mut self, inst: Inst, fallback: &str) -> String {
        let known = self.body.source_names.get(&inst).or_else(|| self.body.field_names.get(&inst));
        self.names.local(known.map_or(fallback, |name| name), D::is_reserved)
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
        let inner = self.module.types[self.module.types.innermost(ty)];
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
        let (data, uses) = (&function.insts[inst], self.body.uses[inst]);
        self.span = data.span.or(self.span);
        self.body.reads = false;
        if uses::is_bypassed(data.op, uses) {
            return;
        }
        let Some(value) = self.expression(inst, region) else { return };
        let effects = self.effects(inst);
        if effects.writes {
            self.settle_reads();
        }
        if value.ty != Type::VOID && (uses != Uses::None || !effects.writes) {
            let effects = Effects { reads: self.body.reads || effects.reads, ..effects };
            self.keep(inst, value, effects, region, None);
        } else if value.level != Level::Atom {
            self.mark_line();
            self.line(format!("{}{value};", if value.ty == Type::VOID { "" } else { D::DROP }));
        }
    }

    /// Leaves a value for its user to write, or else gives it a name: `reserved`, if it has been given one.
    pub fn keep(&mut self, inst: Inst, value: Expr, effects: Effects, region: RegionId, reserved: Option<String>) {
        let (data, uses) = (&self.function().insts[inst], self.body.uses[inst]);
        let is_named = self.body.source_names.contains_key(&inst);
        let reads_well = matches!(uses, Uses::Once { is_assigned: true, .. } | Uses::Once { is_next: true, .. })
            || (value.text.len() <= MAX_INLINE_LENGTH && !is_named);
        // A store of a value that has no data is left out.
        let stays = matches!(uses, Uses::Once { is_next: true, .. }) && self.has_data(value.ty);
        let is_movable =
            (stays || !(effects.writes || effects.convergent)) && !data.precise && value.level != Level::List;
        let is_path = data.op == Op::Load || (matches!(data.op, Op::Extract(_) | Op::Shuffle(_)) && !is_named);
        let is_spread = matches!(&value.form, Form::Splat(scalar) if scalar.level == Level::Atom) && !is_named;
        let is_name =
            value.level == Level::Atom || is_spread || (is_path && !value.text.contains(['(', '[', ' ', '{']));
        let value = if uses == Uses::None || (is_name && !effects.reads) {
            value
        } else if uses.is_once_in(region) && reads_well && is_movable {
            self.body.waiting.extend(effects.reads.then_some(inst));
            value
        } else {
            let name = reserved.unwrap_or_else(|| self.name_for(inst, "t"));
            self.declare_local(if data.precise { D::PRECISE } else { "" }, name, value.ty, Some(&value), false)
        };
        self.body.values[inst] = Some(value);
    }

    /// Changes one part of a copy. A run of these shares one variable.
    fn write_insert(&mut self, inst: Inst, index: u32, region: RegionId) {
        let operands = self.function().operands(inst);
        let (mut whole, part) = (self.value(operands[0]), self.value(operands[1]));
        if self.body.open_insert.is_none_or(|open| operands[0] != open.into()) {
            let name = self.name_for(inst, "t");
            whole = self.variable(name, whole.ty, Some(&whole));
        }
        if let Some(place) = self.part(&whole, index) {
            self.line(format!("{place} = {part};"));
        }
        self.body.open_insert = self.body.uses[inst].is_once_in(region).then_some(inst);
        self.body.values[inst] = Some(whole);
    }

    /// A vector from its elements, with those that come from one vector taken together.
    fn vector_from_parts(&mut self, parts: Vec<(Value, Vec<u8>)>, ty: Type) -> Expr {
        let spell = |(value, picks): (Value, Vec<u8>)| {
            let value = self.value(value);
            let is_whole = picks.is_empty() || picks.iter().copied().eq(0..self.shape(value.ty).1);
            if is_whole { value } else { self.swizzle(&value, &picks) }
        };
        let parts: Vec<Expr> = parts.into_iter().map(spell).collect();
        match &parts[..] {
            [only] if only.ty == ty => only.clone(),
            [only] => self.construct(ty, vec![only.clone(); self.shape(ty).1.into()]),
            _ => self.construct(ty, parts),
        }
    }

    /// Writes an instruction that is a statement, or gives the expression for one that is not.
    fn expression(&mut self, inst: Inst, region: RegionId) -> Option<Expr> {
        let function = self.function();
        let (data, operands) = (&function.insts[inst], function.operands(inst));
        let ty = data.ty;
        if let Some(parts) = uses::vector_parts(self.module, function, inst, D::HAS_SWIZZLES) {
            return Some(self.vector_from_parts(parts, ty));
        }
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
                let named = operands.iter().flat_map(|&it| [it, uses::index_source(self.module, function, it)]);
                if named.filter_map(Value::as_inst).any(|used| self.body.waiting.contains(&used)) {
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
            Op::Insert(index) => self.write_insert(inst, index, region),
            Op::Control(control) => self.write_control(control, inst, region),
            Op::Exit(control) => self.write_exit(control, operands, region),
            Op::Repeat(control) => self.write_repeat(control, operands),
            Op::Unreachable if region != function.body && self.follows_construct(region) => {}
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
