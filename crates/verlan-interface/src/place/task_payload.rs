//! What an amplification shader hands to `DispatchMesh` has to be a whole variable in a space of its own.

use rustc_hash::FxHashMap;
use spirv::Op as Opcode;
use verlan_base::Stage;
use verlan_ir::{Global, GlobalId, Module, Space, Type};

use crate::asm;
use crate::binding::{pointee_of, space_of};

pub fn place(module: &mut Module) {
    for index in 0..module.entry_points.len() {
        if module.entry_points[index].stage == Stage::Amplification {
            place_in_entry_point(module, index);
        }
    }
}

fn place_in_entry_point(module: &mut Module, index: usize) {
    let functions = module.reachable_from(&[module.entry_points[index].function]);
    // A shared variable moves there, since other invocations write parts of it. Anything else is copied.
    let mut moved: FxHashMap<GlobalId, GlobalId> = FxHashMap::default();
    let mut copies: FxHashMap<Type, GlobalId> = FxHashMap::default();
    for &function in &functions {
        module.rewrite(function, &mut |module, builder, inst, operands| {
            if !asm::has_any(module, builder.function.insts[inst].op, &[Opcode::EmitMeshTasksEXT]) {
                return None;
            }
            let pointer_of = |value| module.types.as_pointer(builder.type_of(module, value));
            let (pointer, payload) = operands.iter_mut().find_map(|value| Some((pointer_of(*value)?, value)))?;
            match module.as_global(*payload) {
                Some(global) if space_of(module, global) == Space::TaskPayload => {}
                Some(global) if pointer.space == Space::Workgroup => {
                    moved.entry(global).or_insert_with(|| {
                        let pointer = module.types.pointer(pointee_of(module, global), Space::TaskPayload);
                        module.globals.push(Global { pointer, ..module.globals[global].clone() })
                    });
                }
                _ => {
                    let copy = *copies.entry(pointer.pointee).or_insert_with(|| {
                        let pointer = module.types.pointer(pointer.pointee, Space::TaskPayload);
                        module.globals.push(Global::new("payload", pointer, builder.span))
                    });
                    let value = builder.load(module, *payload);
                    *payload = module.address_of(copy);
                    builder.store(*payload, value);
                }
            }
            None
        });
    }
    for function in functions.into_iter().filter(|_| !moved.is_empty()) {
        module.rewrite(function, &mut |module, _, _, operands| {
            for operand in operands {
                if let Some(&global) = module.as_global(*operand).and_then(|global| moved.get(&global)) {
                    *operand = module.address_of(global);
                }
            }
            None
        });
    }
}
