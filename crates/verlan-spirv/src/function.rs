//! Functions, and the dispatch of their instructions.

use rustc_hash::FxHashMap;
use spirv::{Decoration, ExecutionMode, FunctionControl, Op as Spv, StorageClass};
use verlan_base::{Code, IdVec, Span};
use verlan_ir::function::Inlining;
use verlan_ir::{ControlId, ControlKind, Function, FunctionId, Inst, Op, RegionId, Space, Type, TypeKind, Value};

use crate::control::Construct;
use crate::decorations::Target;
use crate::emitter::Emitter;
use crate::globals::Variable;
use crate::grammar::Kind;
use crate::requirements::is_requested;
use crate::stages::{self, Stages};
use crate::writer::{Id, Section, Words};

/// The function being written.
#[derive(Default)]
pub struct Body {
    function: Option<FunctionId>,
    pub stages: Stages,
    /// Zero for an instruction that has no id.
    pub values: IdVec<Inst, Id>,
    /// The access chains and splats that the current block has made, which it does when it first needs each.
    pub in_block: FxHashMap<Inst, Id>,
    /// For each value converted after a load, what was loaded and its type. A copy between buffers needs no conversion.
    pub unconverted: FxHashMap<Id, (Id, Id)>,
    pub constructs: FxHashMap<ControlId, Construct>,
    /// The label of the block being written, or `None` once it has ended.
    pub block: Option<Id>,
    pub code: Section,
    /// SPIR-V wants these first.
    pub variables: Section,
    pub usage: Usage,
    pub holds_interlock: bool,
    /// Set while a specialisation constant is derived: whether SPIR-V has had a form for every operation so far.
    pub is_derivable: Option<bool>,
}

/// What a function asks of the entry points that reach it.
#[derive(Default)]
pub struct Usage {
    pub callees: Vec<FunctionId>,
    pub variables: Vec<Variable>,
    pub restrictions: Vec<(Stages, &'static str, Span)>,
    pub modes: Vec<Mode>,
    pub takes_interlock: bool,
    /// The constant numbers of vertices and primitives that a mesh shader sets.
    pub mesh_counts: Vec<([u32; 2], Span)>,
}

#[derive(Clone)]
pub struct Mode {
    pub number: u32,
    pub operands: Words,
    pub takes_ids: bool,
}

impl Mode {
    pub fn plain(mode: ExecutionMode) -> Mode {
        Mode { number: mode as u32, operands: Words::new(), takes_ids: false }
    }
}

impl<'a> Emitter<'a> {
    /// The function being written.
    pub fn function(&self) -> &'a Function {
        &self.module.functions[self.body.function.expect("a function is being written")]
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.module.type_of(self.function(), value)
    }

    pub fn is_non_uniform(&self, value: Value) -> bool {
        self.body.function.is_some_and(|function| self.non_uniform.contains(function, value))
    }

    /// The id of a function, which will be written if it has not been.
    pub fn function_id(&mut self, function: FunctionId) -> Id {
        if self.function_ids[function] == 0 {
            self.function_ids[function] = self.out.id();
            self.unwritten.push(function);
        }
        self.function_ids[function]
    }

    pub fn write_pending_functions(&mut self) {
        while let Some(function) = self.unwritten.pop() {
            self.write_function(function);
        }
    }

    fn fresh_body(&self, id: FunctionId) -> Body {
        let values = IdVec::filled(0, self.module.functions[id].insts.len());
        Body { function: Some(id), stages: self.body.stages, values, ..Body::default() }
    }

    fn write_function(&mut self, id: FunctionId) {
        self.body = self.fresh_body(id);
        let (function, own_id) = (self.function(), self.function_ids[id]);
        self.span = function.span.or(self.span);
        let types =
            [function.result].into_iter().chain(function.params().iter().map(|&param| function.insts[param].ty));
        let signature: Words = types.map(|ty| self.ty(ty)).collect();
        let ty = self.declare_type(Spv::TypeFunction, &signature);
        let control = match function.inlining {
            Inlining::Never => FunctionControl::DONT_INLINE,
            _ => FunctionControl::NONE,
        };
        self.out.functions.push(Spv::Function, &[signature[0], own_id, control.bits(), ty]);
        self.out.name(own_id, &function.name);
        self.apply_annotations(Target::Id(own_id), &function.annotations);
        for (&param, &ty) in function.params().iter().zip(&signature[1..]) {
            let id = self.out.id();
            self.out.functions.push(Spv::FunctionParameter, &[ty, id]);
            self.body.values[param] = id;
            match self.module.types.as_pointer(function.insts[param].ty) {
                Some(pointer) if pointer.space == Space::Device => self.decorate(id, Decoration::Aliased, &[]),
                Some(pointer) => self.decorate_aliasing(id, pointer.pointee),
                None => {}
            }
        }

        let first = self.out.id();
        self.out.functions.push(Spv::Label, &[first]);
        self.body.block = Some(first);
        self.lines.start_block();
        self.record_function(id);
        self.write_body(id);
        self.out.functions.append(&mut self.body.variables);
        self.out.functions.append(&mut self.body.code);
        self.out.functions.push(Spv::FunctionEnd, &[]);

        for (inst, name) in &function.names {
            let is_declared = function.insts[*inst].op == Op::Local || function.params().contains(inst);
            if is_declared && self.body.values[*inst] != 0 {
                self.out.name(self.body.values[*inst], name);
            }
        }
        self.usages.insert(id, std::mem::take(&mut self.body.usage));
    }

    /// Writes what a function of no parameters computes as specialisation constants, if SPIR-V allows that.
    pub fn derive_specialization(&mut self, id: FunctionId) -> Option<Id> {
        let body = Body { is_derivable: Some(true), ..self.fresh_body(id) };
        let outer = std::mem::replace(&mut self.body, body);
        let results = self.derive_region(self.function().body);
        let body = std::mem::replace(&mut self.body, outer);
        results?.first().copied().filter(|_| body.is_derivable == Some(true))
    }

    /// The operands of a region's terminator. Both arms of an `if` are computed, and a selection chooses.
    fn derive_region(&mut self, region: RegionId) -> Option<Words> {
        let function = self.function();
        let (&last, rest) = function.regions[region].insts.split_last()?;
        for &inst in rest {
            let operands = function.operands(inst);
            match function.insts[inst].op {
                Op::Control(id) if function.controls[id].kind == ControlKind::If => {
                    let (control, condition) = (&function.controls[id], self.value(operands[0]));
                    let exits = |&arm: &RegionId| function.insts[function.terminator(arm)].op == Op::Exit(id);
                    control.regions.iter().all(exits).then_some(())?;
                    let arms = [self.derive_region(control.regions[0])?, self.derive_region(control.regions[1])?];
                    for (index, &result) in control.results.iter().enumerate() {
                        let ty = function.insts[result].ty;
                        self.body.values[result] = self.select_whole(ty, condition, arms[0][index], arms[1][index]);
                    }
                    continue;
                }
                Op::Load => _ = self.specialization(self.as_specialization(operands[0])?)?,
                Op::Unary(_) | Op::Binary(_) | Op::Convert | Op::Bitcast | Op::Select => {}
                Op::Construct | Op::Extract(_) | Op::Insert(_) | Op::Shuffle(_) => {}
                _ => return None,
            }
            self.write_inst(inst);
        }
        Some(self.values(function.operands(last)))
    }

    pub fn value(&mut self, value: Value) -> Id {
        let Some(inst) = value.as_inst() else {
            return self.constant(value.as_constant().expect("a value is an instruction or a constant"));
        };
        match self.function().insts[inst].op {
            Op::Field(_) | Op::Element => self.pointer_value(value),
            Op::Construct if self.splatted(value).is_some() => {
                if !self.body.in_block.contains_key(&inst) {
                    let id = self.construct(self.type_of(value), self.function().operands(inst));
                    self.body.in_block.insert(inst, id);
                }
                self.body.in_block[&inst]
            }
            Op::Load if let Some((texture, index)) = self.as_combined_in_heap(value) => {
                self.combine_from_heaps(texture, index)
            }
            Op::NonUniform => self.value(self.function().operands(inst)[0]),
            _ => self.body.values[inst],
        }
    }

    pub fn values(&mut self, values: &[Value]) -> Words {
        values.iter().map(|&value| self.value(value)).collect()
    }

    /// Writes an instruction that has a result.
    pub fn compute(&mut self, op: Spv, ty: Id, operands: &[u32]) -> Id {
        if self.body.is_derivable.is_some() {
            let id = self.specialized_operation(op, ty, operands);
            self.body.is_derivable = self.body.is_derivable.map(|so_far| so_far && id.is_some());
            return id.unwrap_or_else(|| self.declare_constant(Spv::Undef, ty, &[]));
        }
        let id = self.out.id();
        self.body.code.push_parts(op as u32, &[ty, id], operands);
        id
    }

    /// Notes what an opcode requires of the module and of the stage.
    pub fn note_opcode(&mut self, opcode: u32) {
        self.require_for(Kind::Opcode, opcode);
        let Some(op) = Spv::from_u32(opcode) else { return };
        self.body.usage.takes_interlock |=
            op == Spv::BeginInvocationInterlockEXT || op == Spv::EndInvocationInterlockEXT;
        if let Some((allowed, what)) = stages::restriction(op) {
            self.restrict(allowed, what);
        }
    }

    /// Notes that only some stages can have the current instruction.
    pub fn restrict(&mut self, allowed: Stages, what: &'static str) {
        if !self.body.stages.is_within(allowed) {
            self.body.usage.restrictions.push((allowed, what, self.span));
        }
    }

    pub fn local_variable(&mut self, content: Type) -> Id {
        let (class, pointee) = (StorageClass::Function as u32, self.ty(content));
        let (ty, id) = (self.pointer_to(class, pointee), self.out.id());
        self.body.variables.push(Spv::Variable, &[ty, id, class]);
        self.decorate_aliasing(id, content);
        if self.contents(content).unbounded {
            self.error(crate::codes::NOT_REPRESENTABLE, "a variable cannot hold an array with no size");
        }
        id
    }

    pub fn call(&mut self, callee: FunctionId, arguments: &[Value]) -> Id {
        self.body.usage.callees.push(callee);
        let mut words = self.values(arguments);
        words.insert(0, self.function_id(callee));
        let ty = self.ty(self.module.functions[callee].result);
        self.compute(Spv::FunctionCall, ty, &words)
    }

    pub fn write_inst(&mut self, inst: Inst) {
        let function = self.function();
        let (data, operands) = (&function.insts[inst], function.operands(inst));
        let ty = data.ty;
        if data.span.is_user() && self.body.is_derivable.is_none() {
            self.span = data.span;
            if !matches!(data.op, Op::Field(_) | Op::Element | Op::Local | Op::Exit(_) | Op::Repeat(_)) {
                self.mark_line(data.span);
            }
        }
        let first_new = self.out.bound();
        let id = match data.op {
            Op::Placeholder | Op::Field(_) | Op::Element | Op::NonUniform => return,
            Op::Unary(op) => self.unary(op, ty, operands[0]),
            Op::Binary(op) => self.binary(op, ty, operands[0], operands[1]),
            Op::Math(op) => self.math(op, ty, operands),
            Op::Convert => self.convert_value(operands[0], ty),
            Op::Bitcast => self.bitcast(operands[0], ty),
            Op::Select => self.select(ty, operands),
            Op::Construct if self.splatted(inst.into()).is_some() => return,
            Op::Construct => self.construct(ty, operands),
            Op::Extract(index) => self.extract(ty, operands[0], index),
            Op::Insert(index) => self.insert(ty, operands[0], operands[1], index),
            Op::ExtractDynamic => self.extract_dynamic(ty, operands[0], operands[1]),
            Op::Shuffle(picks) => self.shuffle(ty, operands, picks),
            Op::Local => self.local_variable(self.pointer(inst.into()).pointee),
            Op::Load if self.as_combined_in_heap(inst.into()).is_some() => return,
            Op::Load => self.load(operands[0], &[]),
            Op::Store => return self.store(operands[0], operands[1], &[]),
            Op::Offset => {
                let (ty, words) = (self.ty(ty), [self.value(operands[0]), self.index(operands[1])]);
                self.compute(Spv::PtrAccessChain, ty, &words)
            }
            Op::ArrayLength => self.array_length(ty, operands[0]),
            Op::TexelPointer => self.texel_pointer(ty, operands),
            Op::EmitVertex => return self.stream_operation(Spv::EmitVertex, Spv::EmitStreamVertex, operands),
            Op::EndPrimitive => return self.stream_operation(Spv::EndPrimitive, Spv::EndStreamPrimitive, operands),
            Op::Discard => return self.discard(),
            Op::Call(callee) => self.call(callee, operands),
            Op::Asm(block) => self.write_asm(block, ty, operands),
            Op::Control(control) => return self.write_control(control, operands),
            Op::Exit(control) => return self.write_exit(control, operands),
            Op::Repeat(control) => return self.write_repeat(control, operands),
            Op::Return => {
                self.release_interlock();
                let value = self.values(operands);
                let has_value = !value.is_empty() && function.result != Type::VOID;
                return if has_value {
                    self.end_block(Spv::ReturnValue, &value)
                } else {
                    self.end_block(Spv::Return, &[])
                };
            }
            Op::Unreachable => return self.end_block(Spv::Unreachable, &[]),
            Op::Template(_) => {
                self.error(Code::UNSUPPORTED, "`__intrinsic_asm` is for text targets; SPIR-V needs `spirv_asm`");
                self.undefined(ty)
            }
            other => {
                self.error(Code::INTERNAL, format!("{other:?} reached the SPIR-V back end"));
                self.undefined(ty)
            }
        };
        self.body.values[inst] = id;
        if self.body.is_derivable.is_none() {
            self.record_value(inst);
        }

        let is_precise = data.precise || self.options.source.precise_floats;
        if is_precise && id >= first_new && self.body.is_derivable.is_none() && self.can_contract(data.op, ty) {
            self.decorate(id, Decoration::NoContraction, &[]);
        }
        if data.relaxed
            && !is_precise
            && id >= first_new
            && self.body.is_derivable.is_none()
            && matches!(data.op, Op::Binary(_) | Op::Math(_))
            && self.shape(ty).is_some_and(|(scalar, _)| scalar != verlan_base::Scalar::Bool && scalar.bits() == 32)
        {
            self.decorate(id, Decoration::RelaxedPrecision, &[]);
        }
    }

    fn can_contract(&self, op: Op, ty: Type) -> bool {
        use verlan_ir::MathOp::{Dot, Fma, Lerp, MatrixProduct};
        matches!(op, Op::Unary(_) | Op::Binary(_) | Op::Math(Dot | Fma | Lerp | MatrixProduct))
            && self.module.types.scalar_of(ty).is_some_and(|scalar| scalar.is_float())
    }

    fn stream_operation(&mut self, on_first: Spv, on_any: Spv, operands: &[Value]) {
        let stream = operands.first().and_then(|&stream| self.module.as_number(stream)).map_or(0, |it| it.bits as u32);
        let (op, stream) = if stream == 0 { (on_first, None) } else { (on_any, Some(self.uint(stream))) };
        self.note_opcode(op as u32);
        self.body.code.push(op, stream.as_slice());
    }

    /// A demoted invocation still helps with derivatives, as in Direct3D. Older versions need that to be asked for.
    fn discard(&mut self) {
        const DEMOTION: &str = "SPV_EXT_demote_to_helper_invocation";
        let is_demotion = |name: &String| name == DEMOTION || name.starts_with("spvDemoteToHelperInvocation");
        if self.version >= (1, 6)
            || is_requested(self.options, DEMOTION)
            || self.options.capabilities.iter().any(is_demotion)
        {
            self.note_opcode(Spv::DemoteToHelperInvocation as u32);
            self.body.code.push(Spv::DemoteToHelperInvocation, &[]);
        } else {
            self.note_opcode(Spv::Kill as u32);
            self.end_block(Spv::Kill, &[]);
        }
    }

    fn construct(&mut self, ty: Type, parts: &[Value]) -> Id {
        let mut ids = Words::new();
        for (&part, index) in parts.iter().zip(0..) {
            if self.part_position(ty, index).is_some() {
                ids.push(self.value(part));
            }
        }
        if !self.contents(ty).data {
            return self.undefined(ty);
        }
        let ty = self.ty(ty);
        self.compute(Spv::CompositeConstruct, ty, &ids)
    }

    fn extract(&mut self, ty: Type, composite: Value, index: u32) -> Id {
        let Some(position) = self.part_position(self.type_of(composite), index) else { return self.undefined(ty) };
        let (ty, composite) = (self.ty(ty), self.value(composite));
        self.compute(Spv::CompositeExtract, ty, &[composite, position])
    }

    fn insert(&mut self, ty: Type, composite: Value, part: Value, index: u32) -> Id {
        let composite = self.value(composite);
        let Some(position) = self.part_position(ty, index) else { return composite };
        let (ty, part) = (self.ty(ty), self.value(part));
        self.compute(Spv::CompositeInsert, ty, &[part, composite, position])
    }

    fn shuffle(&mut self, ty: Type, vectors: &[Value], picks: [u8; 4]) -> Id {
        let count = self.shape(ty).map_or(0, |shape| shape.1);
        let mut words = self.values(vectors);
        words.extend(picks[..count.into()].iter().map(|&pick| u32::from(pick)));
        let ty = self.ty(ty);
        self.compute(Spv::VectorShuffle, ty, &words)
    }

    /// Only a vector can be indexed as a value; anything else goes through memory.
    fn extract_dynamic(&mut self, ty: Type, composite: Value, index: Value) -> Id {
        let whole = self.type_of(composite);
        let (ty, composite, index) = (self.ty(ty), self.value(composite), self.index(index));
        if let TypeKind::Vector(..) = self.module.types[whole] {
            return self.compute(Spv::VectorExtractDynamic, ty, &[composite, index]);
        }
        let variable = self.local_variable(whole);
        self.body.code.push(Spv::Store, &[variable, composite]);
        let pointer = self.pointer_to(StorageClass::Function as u32, ty);
        let part = self.compute(Spv::AccessChain, pointer, &[variable, index]);
        self.compute(Spv::Load, ty, &[part])
    }
}
