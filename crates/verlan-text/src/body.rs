//! Rebuilds a function's expressions.
//!
//! A value that is used once, later in its own region, is written where it is used. One that reads memory is given a
//! name first if anything might write in between.

use std::fmt::{Display, Write};

use rustc_hash::FxHashMap;
use verlan_base::{BinaryOp, Code, IdVec, Scalar};
use verlan_ir::{
    Constant, ConstantKind, ControlId, Function, FunctionId, Inst, Op, RegionId, Space, Type, TypeKind, Value,
};

use crate::asm::{Argument, Instruction};
use crate::control::Construct;
use crate::dialect::Dialect;
use crate::expr::{Expr, Level};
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
    /// Every variable is a constant of the file.
    pub is_constant: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Uses {
    #[default]
    None,
    OnceIn(RegionId),
    Many,
}

impl<'a, D: Dialect> Writer<'a, D> {
    pub fn function(&self) -> &'a Function {
        &self.module.functions[self.body.function.expect("a function is being written")]
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.module.type_of(self.function(), value)
    }

    fn fresh_body(&self, id: FunctionId) -> Body {
        let function = &self.module.functions[id];
        let mut uses = IdVec::filled(Uses::None, function.insts.len());
        let mut regions = vec![function.body];
        while let Some(region) = regions.pop() {
            for &inst in &function.regions[region].insts {
                if let Op::Control(control) = function.insts[inst].op {
                    regions.extend(&function.controls[control].regions);
                }
                for used in function.operands(inst).iter().filter_map(|value| value.as_inst()) {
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
            ..Body::default()
        }
    }

    pub fn write_function(&mut self, id: FunctionId) {
        self.body = Body { depth: 1, ..self.fresh_body(id) };
        let function = self.function();
        self.span = function.span.or(self.span);
        if !self.function_names.contains_key(&id) {
            let name = self.global_name(&function.name);
            self.function_names.insert(id, name);
        }
        let declare = |&param: &Inst| {
            let (name, ty) = (self.name_for(param, "p"), function.insts[param].ty);
            self.body.values[param] = Some(Expr::atom(&name, self.referent(ty)));
            D::declaration(self, &name, ty)
        };
        let parameters: Vec<String> = function.params().iter().map(declare).collect();
        let signature = D::signature(self, &self.function_names[&id].clone(), &parameters, function.result);
        self.write_region(function.body);
        _ = write!(self.functions, "\n{signature}\n{{\n{}}}\n", self.body.text);
        self.names.end_function();
    }

    /// The result of a function of no parameters and no control flow, whose temporaries become constants of the file.
    pub fn write_constant_function(&mut self, id: FunctionId) -> Option<Expr> {
        let body = Body { is_constant: true, ..self.fresh_body(id) };
        let outer = std::mem::replace(&mut self.body, body);
        let function = self.function();
        let (&last, rest) = function.regions[function.body].insts.split_last()?;
        rest.iter().for_each(|&inst| self.write_inst(inst, function.body));
        let result = function.operands(last).first().map(|&value| self.value(value));
        self.body = outer;
        result
    }

    /// What a pointer points to, unless it is a device address.
    fn referent(&self, ty: Type) -> Type {
        self.module
            .types
            .as_pointer(ty)
            .filter(|pointer| pointer.space != Space::Device)
            .map_or(ty, |pointer| pointer.pointee)
    }

    pub fn line(&mut self, text: impl Display) {
        _ = writeln!(self.body.text, "{:1$}{text}", "", self.body.depth * 4);
    }

    pub fn name_for(&mut self, inst: Inst, fallback: &str) -> String {
        self.names.local(self.body.source_names.get(&inst).map_or(fallback, |name| name), D::is_reserved)
    }

    /// Declares a variable, with a first value if it is given one.
    pub fn variable(&mut self, name: String, ty: Type, value: Option<&Expr>) -> Expr {
        match value {
            Some(value) if self.body.is_constant => {
                let name = self.global_name(&name);
                let declaration = D::declaration(self, &name, ty);
                self.declare(format!("const {declaration} = {value};"));
                return Expr::atom(name, ty);
            }
            Some(value) => {
                let declaration = D::declaration(self, &name, ty);
                self.line(format!("{declaration} = {value};"));
            }
            None => {
                let declaration = D::declaration(self, &name, ty);
                self.line(format!("{declaration};"));
            }
        }
        Expr::atom(name, ty)
    }

    /// A new variable that holds a value.
    pub fn copy(&mut self, value: &Expr) -> Expr {
        let name = self.names.local("t", D::is_reserved);
        self.variable(name, value.ty, Some(value))
    }

    /// The value in a form that can be repeated.
    pub fn bind(&mut self, value: Expr) -> Expr {
        if value.level == Level::Atom { value } else { self.copy(&value) }
    }

    /// Gives a name to each read of memory that has not been written yet.
    pub fn settle_reads(&mut self) {
        for inst in std::mem::take(&mut self.body.waiting) {
            if let Some(value) = self.body.values[inst].take() {
                let name = self.name_for(inst, "t");
                self.body.values[inst] = Some(self.variable(name, value.ty, Some(&value)));
            }
        }
    }

    /// Writes a statement that may change memory.
    pub fn effect(&mut self, text: impl Display) {
        self.settle_reads();
        self.line(text);
    }

    pub fn value(&mut self, value: Value) -> Expr {
        let Some(inst) = value.as_inst() else {
            return self.constant(value.as_constant().expect("a value is an instruction or a constant"));
        };
        let function = self.function();
        match (function.insts[inst].op, function.operands(inst)) {
            (Op::Field(_) | Op::Element | Op::Offset, _) => return D::pointer(self, value),
            (Op::Load, &[from]) if self.is_resource(function.insts[inst].ty) => return D::load(self, from),
            _ => {}
        }
        if let Some(position) = self.body.waiting.iter().rposition(|&waiting| waiting == inst) {
            self.body.waiting.remove(position);
            self.body.reads = true;
        }
        self.body.values[inst].clone().unwrap_or_else(|| Expr::atom("", Type::VOID))
    }

    pub fn values(&mut self, values: &[Value]) -> Vec<Expr> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    fn is_resource(&self, ty: Type) -> bool {
        let inner = self.module.types[self.innermost(ty)];
        matches!(inner, TypeKind::Texture(_) | TypeKind::Sampler { .. } | TypeKind::AccelerationStructure)
    }

    pub fn constant(&mut self, constant: Constant) -> Expr {
        let constants = &self.module.constants;
        let ty = constants.ty(constant);
        match constants.kind(constant) {
            &ConstantKind::Number(number) => D::number(self, number),
            ConstantKind::Zero | ConstantKind::Undefined => D::zero(self, ty),
            &ConstantKind::Global(global) => self.global(global),
            ConstantKind::String(text) => Expr::atom(format!("{text:?}"), ty),
            ConstantKind::Composite(parts) => {
                let parts = parts.iter().map(|&part| self.constant(part)).collect();
                self.construct(ty, parts)
            }
        }
    }

    fn construct(&mut self, ty: Type, mut parts: Vec<Expr>) -> Expr {
        if self.module.types.as_struct(ty).is_some() {
            parts.retain(|part| self.has_data(part.ty));
        }
        if parts.is_empty() { D::zero(self, ty) } else { D::construct(self, ty, parts) }
    }

    /// An index into an array, vector or matrix.
    pub fn index(&mut self, index: Value) -> Expr {
        if let Some(number) = self.module.as_number(index) {
            return Expr::atom(number.to_int().to_string(), Type::I32);
        }
        let value = self.value(index);
        if matches!(value.ty, Type::I32 | Type::U32) { value } else { self.cast(value, Scalar::I32) }
    }

    /// What a chain of fields and elements reaches from `root`, or `None` if that is left out.
    pub fn follow(&mut self, pointer: Value, root: &mut dyn FnMut(&mut Self, Value) -> Expr) -> Option<Expr> {
        match self.function().definition(pointer) {
            Some((Op::Field(index), &[parent])) => {
                let whole = self.follow(parent, root)?;
                self.part(&whole, index)
            }
            Some((Op::Element, &[parent, position])) => {
                let (whole, mut index) = (self.follow(parent, root)?, self.index(position));
                let space = self.module.types.as_pointer(self.type_of(parent)).map(|pointer| pointer.space);
                let is_descriptor = matches!(space, Some(Space::Handle | Space::Uniform | Space::Storage))
                    && self.module.as_global(parent).is_some();
                if is_descriptor && self.body.function.is_some_and(|it| self.non_uniform.contains(it, position)) {
                    index = D::non_uniform(self, index);
                }
                Some(whole.index(index, self.part_type(whole.ty, 0)))
            }
            _ => Some(root(self, pointer)),
        }
    }

    pub fn write_inst(&mut self, inst: Inst, region: RegionId) {
        let function = self.function();
        let (data, operands) = (&function.insts[inst], function.operands(inst));
        self.span = data.span.or(self.span);
        self.body.reads = false;
        let Some(value) = self.expression(inst, operands) else { return };
        let effects = self.module.effects(function, inst);
        let reads = self.body.reads || effects.reads;
        let uses = self.body.uses[inst];
        if effects.writes {
            self.settle_reads();
        }
        if value.ty == Type::VOID || (uses == Uses::None && effects.writes) {
            return if value.level != Level::Atom {
                self.line(format!("{value};"))
            };
        }
        let is_short = value.text.len() <= MAX_INLINE_LENGTH && !self.body.source_names.contains_key(&inst);
        let can_wait =
            uses == Uses::OnceIn(region) && is_short && !effects.writes && !effects.convergent && !data.precise;
        let value = if uses == Uses::None || (value.level == Level::Atom && !reads) {
            value
        } else if can_wait {
            self.body.waiting.extend(reads.then_some(inst));
            value
        } else {
            let name = self.name_for(inst, "t");
            if data.precise && !self.body.is_constant {
                let declaration = D::declaration(self, &name, value.ty);
                self.line(format!("{}{declaration} = {value};", D::PRECISE));
                Expr::atom(name, value.ty)
            } else {
                self.variable(name, value.ty, Some(&value))
            }
        };
        self.body.values[inst] = Some(value);
    }

    /// Writes an instruction that is a statement, or gives the expression for one that is not.
    fn expression(&mut self, inst: Inst, operands: &'a [Value]) -> Option<Expr> {
        let data = &self.function().insts[inst];
        let ty = data.ty;
        match data.op {
            Op::Load if self.is_resource(ty) => {}
            Op::Load => return Some(D::load(self, operands[0])),
            Op::Store if self.module.is_undefined(operands[1]) => {}
            Op::Store => {
                let value = self.value(operands[1]);
                D::store(self, operands[0], value);
            }
            Op::Local => {
                let name = self.name_for(inst, "v");
                self.body.values[inst] = Some(self.variable(name, self.referent(ty), None));
            }
            // An address is spelled at each use, so what it is made of must not read memory.
            Op::Placeholder | Op::Field(_) | Op::Element | Op::Offset | Op::TexelPointer => {
                if operands.iter().filter_map(|value| value.as_inst()).any(|used| self.body.waiting.contains(&used)) {
                    self.settle_reads();
                }
            }
            Op::ArrayLength => return Some(D::array_length(self, operands[0], ty)),
            Op::Discard => D::discard(self),
            Op::Asm(block) => return self.translate_asm(block, operands),
            Op::EmitVertex | Op::EndPrimitive => {
                let op = if data.op == Op::EmitVertex { spirv::Op::EmitVertex } else { spirv::Op::EndPrimitive };
                let arguments = operands.iter().map(|&stream| Argument::Value(stream)).collect();
                return Some(self.translate(&Instruction { op, ty, arguments }));
            }
            Op::Control(control) => self.write_control(control, operands),
            Op::Exit(control) => self.write_exit(control, operands),
            Op::Repeat(control) => self.write_repeat(control, operands),
            Op::Return | Op::Unreachable => self.write_return(operands),
            Op::ExtractDynamic => {
                let (whole, index) = (self.value(operands[0]), self.index(operands[1]));
                return Some(whole.index(index, ty));
            }
            op => {
                let values = self.values(operands);
                return Some(self.operation(op, ty, values, operands));
            }
        }
        None
    }

    fn operation(&mut self, op: Op, ty: Type, values: Vec<Expr>, operands: &[Value]) -> Expr {
        let mut rest = values.into_iter();
        let mut next = || rest.next().expect("the IR gives an operation its operands");
        match op {
            Op::NonUniform => next(),
            Op::Unary(op) => D::unary(self, op, next()),
            Op::Binary(op) => {
                let (left, mut right) = (next(), next());
                let bits = self.shape(left.ty).0.bits();
                let counts = self.module.as_numbers(operands[1]);
                if op.is_shift() && !counts.is_some_and(|counts| counts.iter().all(|count| count.bits < bits.into())) {
                    let mask = self.splat(right.ty, (bits - 1).into());
                    right = D::binary(self, BinaryOp::BitAnd, right.clone(), mask, right.ty);
                }
                D::binary(self, op, left, right, ty)
            }
            Op::Convert => D::convert(self, next(), ty),
            Op::Bitcast => D::bitcast(self, next(), ty),
            Op::Select => D::select(self, next(), next(), next()),
            Op::Extract(index) => self.part(&next(), index).unwrap_or_else(|| D::zero(self, ty)),
            Op::Insert(index) => {
                let (whole, part) = (self.copy(&next()), next());
                if let Some(place) = self.part(&whole, index) {
                    self.line(format!("{place} = {part};"));
                }
                whole
            }
            Op::Shuffle(picks) => self.shuffle(next(), next(), &picks[..self.shape(ty).1.into()], ty),
            Op::Math(op) => D::math(self, op, rest.collect(), ty),
            Op::Construct => self.construct(ty, rest.collect()),
            Op::Call(callee) => Expr::call(&self.function_names[&callee], rest, ty),
            Op::Template(template) => self.expand_template(template, &rest.collect::<Vec<_>>(), ty),
            other => {
                self.diagnostics.error(Code::INTERNAL, self.span, format!("{other:?} reached a text back end"));
                Expr::atom("error", ty)
            }
        }
    }

    /// A scalar or vector with `value` in every position.
    pub fn splat(&mut self, ty: Type, value: i128) -> Expr {
        let (scalar, count) = self.shape(ty);
        let element = D::number(self, verlan_base::Number::from_int(scalar, value));
        if count == 1 { element } else { D::construct(self, ty, vec![element; count.into()]) }
    }

    fn shuffle(&mut self, first: Expr, second: Expr, picks: &[u8], ty: Type) -> Expr {
        let (scalar, length) = self.shape(first.ty);
        if picks.iter().all(|&pick| pick < length) {
            return first.swizzle(picks.iter().copied(), ty);
        }
        let sources = [self.bind(first), self.bind(second)];
        let runs = picks.chunk_by(|a, b| (*a < length) == (*b < length)).map(|run| {
            let (source, skipped) = if run[0] < length { (&sources[0], 0) } else { (&sources[1], length) };
            source.swizzle(run.iter().map(|pick| pick - skipped), self.vector(scalar, run.len() as u8))
        });
        let parts = runs.collect();
        D::construct(self, ty, parts)
    }
}
