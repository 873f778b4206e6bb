//! Private global variables that can be constants, or local variables of the entry points.

use rustc_hash::FxHashMap;
use verlan_base::{Attr, IdVec};

use super::Context;
use crate::{Function, FunctionId, GlobalId, Module, Op, Space, Value};

/// How the reachable code uses a global.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage {
    stores: u32,
    /// The function of the last store.
    writer: Option<FunctionId>,
    /// Its address is used for more than loading and storing.
    escapes: bool,
    /// A function that is not an entry point uses it.
    is_shared: bool,
}

pub(super) fn usage(module: &Module, functions: &[FunctionId]) -> IdVec<GlobalId, Usage> {
    let mut usage = IdVec::filled(Usage::default(), module.globals.len());
    if !module.globals.ids().any(|global| is_plain_private(module, global)) {
        return usage;
    }
    for &id in functions {
        let function = &module.functions[id];
        let is_entry = module.entry_points.iter().any(|entry| entry.function == id);
        for inst in function.walk() {
            for (position, &operand) in function.operands(inst).iter().enumerate() {
                let Some(global) = module.as_global(function.root_of(operand)) else { continue };
                let usage = &mut usage[global];
                usage.is_shared |= !is_entry;
                match function.insts[inst].op {
                    Op::Load | Op::Field(_) | Op::Element => {}
                    Op::Store if position == 0 => (usage.stores, usage.writer) = (usage.stores + 1, Some(id)),
                    _ => usage.escapes = true,
                }
            }
        }
    }
    usage
}

fn is_plain_private(module: &Module, id: GlobalId) -> bool {
    let global = &module.globals[id];
    module.types.as_pointer(global.pointer).is_some_and(|pointer| pointer.space == Space::Private)
        && global.decorations.is_empty()
        && !global.annotations.has(Attr::VkExtDecorate)
}

impl Context {
    /// Notes the globals that keep their first value, and gives those that one store sets, with its function.
    pub(super) fn find_constant_globals(
        &mut self,
        module: &Module,
        order: &[FunctionId],
    ) -> FxHashMap<GlobalId, FunctionId> {
        let mut set_once = FxHashMap::default();
        for (id, usage) in
            usage(module, order).iter().filter(|(id, usage)| !usage.escapes && is_plain_private(module, *id))
        {
            match (module.globals[id].initial, usage.stores, usage.writer) {
                (Some(_), 0, _) => _ = self.constant_globals.insert(id),
                (None, 1, Some(writer)) => _ = set_once.insert(id, writer),
                _ => {}
            }
        }
        set_once
    }

    /// A variable with no first value, whose only store is of a constant, is that constant. Tells whether any is.
    pub(super) fn settle_globals(
        &mut self,
        module: &mut Module,
        id: FunctionId,
        set_once: &FxHashMap<GlobalId, FunctionId>,
    ) -> bool {
        let function = &module.functions[id];
        let mut stored = FxHashMap::default();
        for inst in function.walk().filter(|&inst| function.insts[inst].op == Op::Store) {
            let operands = function.operands(inst);
            if let Some(global) = module.as_global(operands[0]).filter(|global| set_once.get(global) == Some(&id)) {
                stored.entry(global).and_modify(|value| *value = None).or_insert(operands[1].as_constant());
            }
        }
        stored.retain(|_, value| value.is_some());
        for (&global, &value) in &stored {
            module.globals[global].initial = value;
            self.constant_globals.insert(global);
        }
        !stored.is_empty()
    }

    /// Gives an entry point its own variable for each global that only entry points use. Tells whether any is.
    pub(super) fn localize_globals(
        &mut self,
        module: &mut Module,
        entry: FunctionId,
        usage: &IdVec<GlobalId, Usage>,
    ) -> bool {
        let mut locals: FxHashMap<Value, Value> = FxHashMap::default();
        let mut addresses = globals_of(module, &module.functions[entry]);
        addresses.retain(|&(_, id)| is_plain_private(module, id) && !usage[id].is_shared && !usage[id].escapes);
        if addresses.is_empty() {
            return false;
        }
        module.rewrite(entry, &mut |module, builder, _, operands| {
            for (address, id) in addresses.drain(..) {
                let pointer = module.types.as_pointer(module.globals[id].pointer).expect("a global has an address");
                let local = builder.local(module, pointer.pointee);
                builder.function.names.extend(local.as_inst().map(|inst| (inst, module.globals[id].name.clone())));
                if let Some(initial) = module.globals[id].initial {
                    builder.store(local, initial.into());
                }
                locals.insert(address, local);
            }
            if let Some(first) = operands.first_mut() {
                *first = locals.get(first).copied().unwrap_or(*first);
            }
            None
        });
        true
    }
}

fn globals_of(module: &Module, function: &Function) -> Vec<(Value, GlobalId)> {
    let operands = function.walk().flat_map(|inst| function.operands(inst));
    let mut globals: Vec<_> = operands.filter_map(|&operand| Some((operand, module.as_global(operand)?))).collect();
    globals.sort_unstable();
    globals.dedup();
    globals
}
