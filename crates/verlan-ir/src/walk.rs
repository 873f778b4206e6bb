//! Reading functions and the calls between them.

use verlan_base::IdVec;

use crate::autodiff::Marker;
use crate::{ControlId, ControlKind, Effects, Function, FunctionId, Inst, Module, Op, RegionId, Space, Value};

impl Function {
    /// Every instruction of the body in program order, a construct before its contents.
    pub fn walk(&self) -> Walk<'_> {
        self.walk_region(self.body)
    }

    pub fn walk_region(&self, region: RegionId) -> Walk<'_> {
        Walk { function: self, current: self.regions[region].insts.iter(), pending: Vec::new() }
    }

    /// The operation that computes `value`, and its operands, unless it is a constant.
    #[inline]
    pub fn definition(&self, value: Value) -> Option<(Op, &[Value])> {
        value.as_inst().map(|inst| (self.insts[inst].op, self.operands(inst)))
    }

    /// The start of the chain of `Field` and `Element` that gives `pointer`.
    pub fn root_of(&self, mut pointer: Value) -> Value {
        while let Some((Op::Field(_) | Op::Element, operands)) = self.definition(pointer) {
            pointer = operands[0];
        }
        pointer
    }

    /// Whether a construct is a loop that keeps no state, which can only be waiting for another invocation.
    pub fn is_waiting_loop(&self, control: ControlId) -> bool {
        let control = &self.controls[control];
        matches!(control.kind, ControlKind::Loop { .. }) && self.regions[control.regions[0]].params.is_empty()
    }

    pub fn terminator(&self, region: RegionId) -> Inst {
        *self.regions[region].insts.last().expect("a region ends with a terminator")
    }
}

/// See [`Function::walk`].
pub struct Walk<'a> {
    function: &'a Function,
    current: std::slice::Iter<'a, Inst>,
    pending: Vec<std::slice::Iter<'a, Inst>>,
}

impl Iterator for Walk<'_> {
    type Item = Inst;

    #[inline]
    fn next(&mut self) -> Option<Inst> {
        match self.current.as_slice().first() {
            Some(&inst) if !matches!(self.function.insts[inst].op, Op::Control(_)) => self.current.next().copied(),
            _ => self.next_across_regions(),
        }
    }
}

impl Walk<'_> {
    #[inline(never)]
    fn next_across_regions(&mut self) -> Option<Inst> {
        let inst = loop {
            match self.current.next() {
                Some(&inst) => break inst,
                None => self.current = self.pending.pop()?,
            }
        };
        if let Op::Control(control) = self.function.insts[inst].op {
            self.pending.push(std::mem::take(&mut self.current));
            let regions = self.function.controls[control].regions.iter().rev();
            self.pending.extend(regions.map(|&region| self.function.regions[region].insts.iter()));
        }
        Some(inst)
    }
}

impl Module {
    /// The functions that are used from outside: those of entry points, exports, and derivations of constants.
    pub fn roots(&self) -> Vec<FunctionId> {
        let mut roots = Vec::new();
        for entry in &self.entry_points {
            roots.extend(entry.prologue);
            roots.push(entry.function);
            roots.extend(entry.whole.iter().skip(1).map(|whole| whole.function));
            roots.extend(entry.patch_constants.as_ref().map(|(function, _)| *function));
        }
        roots.extend(&self.exports);
        roots.extend(self.globals.items().iter().filter_map(|global| global.derivation));
        roots
    }

    /// `roots` and all that they call, each once, a function after those that it calls.
    pub fn reachable_from(&self, roots: &[FunctionId]) -> Vec<FunctionId> {
        let mut seen: IdVec<FunctionId, bool> = IdVec::filled(false, self.functions.len());
        let mut order = Vec::new();
        let mut stack = Vec::new();
        for &root in roots {
            if !std::mem::replace(&mut seen[root], true) {
                stack.push((root, self.functions[root].walk()));
            }
            while let Some((id, walk)) = stack.last_mut() {
                let function = &self.functions[*id];
                let callee = walk.find_map(|inst| function.insts[inst].op.callee().filter(|&callee| !seen[callee]));
                match callee {
                    Some(callee) => {
                        seen[callee] = true;
                        stack.push((callee, self.functions[callee].walk()));
                    }
                    None => order.extend(stack.pop().map(|(id, _)| id)),
                }
            }
        }
        order
    }

    /// All that [`roots`](Self::roots) reach, a function after those that it calls.
    pub fn reachable(&self) -> Vec<FunctionId> {
        self.reachable_from(&self.roots())
    }

    /// What one instruction does. A call or a construct is taken to do anything.
    pub fn effects(&self, function: &Function, inst: Inst) -> Effects {
        const READS: Effects = Effects { reads: true, writes: false, convergent: false };
        const WRITES: Effects = Effects { reads: false, writes: true, convergent: false };
        match function.insts[inst].op {
            Op::Load if self.is_read_only(function, function.operands(inst)[0]) => Effects::default(),
            Op::Load | Op::LoadBytes => READS,
            Op::Store | Op::StoreBytes | Op::StaticAssert | Op::Discard => WRITES,
            Op::Derivative(Marker::Source | Marker::Sink) => WRITES,
            Op::Exit(_) | Op::Repeat(_) | Op::Return | Op::Unreachable => WRITES,
            Op::EmitVertex | Op::EndPrimitive => Effects { reads: true, ..WRITES },
            Op::Call(_) | Op::Template(_) | Op::Control(_) => Effects::ALL,
            Op::Asm(block) => self.asm_blocks[block].effects,
            _ => Effects::default(),
        }
    }

    /// Whether the memory behind `pointer` stays the same for a whole invocation.
    pub fn is_read_only(&self, function: &Function, pointer: Value) -> bool {
        use Space::*;
        match self.types.as_pointer(self.type_of(function, pointer)).map(|pointer| pointer.space) {
            Some(Parameter | Specialization | Handle | Uniform | PushConstant | ShaderRecord) => true,
            Some(Storage) => match function.definition(function.root_of(pointer)) {
                Some((Op::BufferContent, &[buffer])) => matches!(
                    self.types[self.type_of(function, buffer)],
                    crate::TypeKind::Buffer(buffer) if buffer.access == crate::types::Access::Read
                ),
                _ => false,
            },
            _ => false,
        }
    }
}

impl Op {
    /// The function that this operation needs.
    #[inline]
    pub fn callee(self) -> Option<FunctionId> {
        match self {
            Op::Call(callee) => Some(callee),
            _ => None,
        }
    }
}
