//! Answers what code asks of its entry point: the stage, and the size of the workgroup.

use rustc_hash::FxHashMap;
use verlan_base::{Diagnostics, Number, Scalar};
use verlan_ir::module::ModeOperand;
use verlan_ir::{FunctionId, Module, Op, Value};

use super::uint;
use crate::codes;

fn is_query(op: Op) -> bool {
    matches!(op, Op::InStage(_) | Op::WorkgroupSize)
}

/// Each entry point gets its own copy of the functions that ask, and of those that call them.
pub fn answer(module: &mut Module, diagnostics: &Diagnostics) {
    if !module.functions.items().iter().any(|function| function.insts.items().iter().any(|inst| is_query(inst.op))) {
        return;
    }
    let is_shared = module.entry_points.len() + module.exports.len() > 1;
    for index in 0..module.entry_points.len() {
        let root = module.entry_points[index].function;
        let mut copies: FxHashMap<FunctionId, FunctionId> = FxHashMap::default();
        for original in module.reachable_from(&[root]) {
            let depends = |op: Op| is_query(op) || op.callee().is_some_and(|callee| copies.contains_key(&callee));
            if !module.functions[original].insts.items().iter().any(|inst| depends(inst.op)) {
                continue;
            }
            let mut function = original;
            if is_shared && original != root {
                function = module.functions.push(module.functions[original].clone());
                copies.insert(original, function);
            }
            for inst in module.functions[function].insts.items_mut() {
                if let Op::Call(callee) = &mut inst.op {
                    *callee = copies.get(callee).copied().unwrap_or(*callee);
                }
            }
            answer_in(module, function, Some(index), diagnostics);
        }
    }
    for function in module.reachable_from(&module.exports) {
        answer_in(module, function, None, diagnostics);
    }
}

fn answer_in(module: &mut Module, function: FunctionId, entry: Option<usize>, diagnostics: &Diagnostics) {
    let entry = entry.map(|index| &module.entry_points[index]);
    let (stage, span) = (entry.map(|entry| entry.stage), entry.map(|entry| entry.span));
    let size = entry.and_then(|entry| entry.modes.iter().find(|mode| mode.name == "LocalSize")).cloned();
    module.rewrite(function, &mut |module, builder, inst, _| {
        let data = builder.function.insts[inst];
        match (data.op, &size) {
            (Op::InStage(asked), _) => Some(module.constants.number(Number::from_bool(stage == Some(asked))).into()),
            (Op::WorkgroupSize, Some(size)) => {
                let scalar = module.types.scalar_of(data.ty).unwrap_or(Scalar::U32);
                let extent = |&operand: &ModeOperand| {
                    let value = match operand {
                        ModeOperand::Literal(extent) => uint(module, extent),
                        ModeOperand::Specialized(constant) => {
                            let address = module.address_of(constant);
                            builder.load(module, address)
                        }
                    };
                    builder.convert(module, value, scalar)
                };
                let extents: Vec<Value> = size.operands.iter().map(extent).collect();
                Some(builder.emit(module, Op::Construct, data.ty, &extents))
            }
            (Op::WorkgroupSize, None) => {
                let message = "the size of the workgroup is asked for, but this stage has no workgroups";
                diagnostics.error(codes::INCOMPLETE_ENTRY_POINT, data.span.or(span.unwrap_or(data.span)), message);
                Some(module.undefined(data.ty).into())
            }
            _ => None,
        }
    });
}
