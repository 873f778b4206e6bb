//! Rasteriser-ordered views. A fragment shader holds an interlock from its first use of one until its last.
//!
//! Each invocation must begin and end the interlock exactly once, so that is done in the entry point's outermost region.

use rustc_hash::FxHashSet;
use spirv::{BuiltIn, ExecutionMode, Op as Spv};
use verlan_base::Stage;
use verlan_ir::module::Decoration;
use verlan_ir::{Function, FunctionId, Inst, Module, Op};

use crate::emitter::Emitter;
use crate::function::Mode;

impl Emitter<'_> {
    /// Writes a function's outermost region.
    pub fn write_body(&mut self, id: FunctionId) {
        let (module, function) = (self.module, self.function());
        let entry = module.entry_points.iter().find(|entry| entry.function == id && entry.stage == Stage::Fragment);
        let is_ordered = |entry: &verlan_ir::EntryPoint| entry.annotations.has(verlan_base::Attr::RasterizerOrdered);
        let any_ordered =
            || module.globals.items().iter().any(|it| it.decorations.contains(&Decoration::RasterizerOrdered));
        let Some(entry) = entry.filter(|entry| is_ordered(entry) || any_ordered()) else {
            return self.write_region(function.body);
        };
        let mut users = FxHashSet::default();
        for callee in module.reachable_from(&[id]) {
            let code = &module.functions[callee];
            if code.regions[code.body].insts.iter().any(|&inst| uses_ordered(module, code, inst, &users)) {
                users.insert(callee);
            }
        }
        let insts = &function.regions[function.body].insts;
        let uses = |&inst: &Inst| uses_ordered(module, function, inst, &users);
        let (first, last) = (insts.iter().position(uses), insts.iter().rposition(uses));
        // With no use left, the interlock is taken just before the end.
        let first = first.or(is_ordered(entry).then(|| insts.len() - 1));
        for (index, &inst) in insts.iter().enumerate() {
            if self.body.block.is_some() && first == Some(index) {
                self.body.usage.modes.push(Mode::plain(interlock_mode(module, entry)));
                self.note_opcode(Spv::BeginInvocationInterlockEXT as u32);
                self.body.code.push(Spv::BeginInvocationInterlockEXT, &[]);
                self.body.holds_interlock = true;
            }
            if self.body.block.is_some() {
                self.write_inst(inst);
            }
            if self.body.block.is_some() && last == Some(index) {
                self.release_interlock();
                self.body.holds_interlock = false;
            }
        }
    }

    pub fn release_interlock(&mut self) {
        if self.body.holds_interlock {
            self.body.code.push(Spv::EndInvocationInterlockEXT, &[]);
        }
    }
}

/// The order is kept for what one invocation covers, which the inputs tell.
fn interlock_mode(module: &Module, entry: &verlan_ir::EntryPoint) -> ExecutionMode {
    let inputs = || entry.kept.iter().map(|&global| &module.globals[global]);
    let has = |wanted: BuiltIn| inputs().any(|input| crate::globals::builtin_of(input) == Some(wanted as u32));
    if has(BuiltIn::ShadingRateKHR) {
        ExecutionMode::ShadingRateInterlockOrderedEXT
    } else if has(BuiltIn::SampleId) || inputs().any(|input| input.decorations.contains(&Decoration::Sample)) {
        ExecutionMode::SampleInterlockOrderedEXT
    } else {
        ExecutionMode::PixelInterlockOrderedEXT
    }
}

/// Whether an instruction, or anything inside it, reaches an ordered view. `users` are the functions that do.
fn uses_ordered(module: &Module, function: &Function, inst: Inst, users: &FxHashSet<FunctionId>) -> bool {
    let is_ordered = |mut value| {
        while let Some((Op::Field(_) | Op::Element | Op::TexelPointer | Op::NonUniform | Op::Load, operands)) =
            function.definition(value)
        {
            let is_data = function.definition(value).is_some_and(|it| it.0 == Op::Load)
                && !matches!(module.types[module.type_of(function, value)], verlan_ir::TypeKind::Texture(_));
            if is_data {
                return false;
            }
            value = operands[0];
        }
        module
            .as_global(value)
            .is_some_and(|it| module.globals[it].decorations.contains(&Decoration::RasterizerOrdered))
    };
    let directly = |inst: Inst| {
        function.insts[inst].op.callee().is_some_and(|callee| users.contains(&callee))
            || function.operands(inst).iter().any(|&value| is_ordered(value))
    };
    match function.insts[inst].op {
        Op::Control(control) => {
            function.controls[control].regions.iter().any(|&region| function.walk_region(region).any(directly))
        }
        _ => directly(inst),
    }
}
