//! After optimisation, moves each access from the parameter that the source names to the variable that is bound.

mod derivatives;
mod inputs;
mod outputs;
mod resources;
mod split_arrays;
mod task_payload;
mod user_type;
mod variables;

use verlan_base::options::Target;
use verlan_base::{Diagnostics, Options};
use verlan_ir::{FunctionId, GlobalId, Module, Op};

use crate::{Parameters, target};

/// Leaves no `Space::Parameter`, buffer handle or stream in reachable code, but for what the target has itself:
/// HLSL keeps its streams, and C++ and CUDA their parameters.
pub fn place(module: &mut Module, parameters: &Parameters, options: &Options, diagnostics: &Diagnostics) {
    let functions = module.reachable();
    if options.target != Target::Hlsl {
        outputs::place(module, &functions, &parameters.stages, options, diagnostics);
        inputs::place(module, &functions, options, diagnostics);
    }
    task_payload::place(module);
    derivatives::add_modes(module, options, diagnostics);
    if target::has_descriptors(options.target) {
        split_arrays::expand(module, &functions, &parameters.bindings, diagnostics);
        resources::place(module, &functions, &parameters.bindings, options, diagnostics);
    }
}

fn contains(module: &Module, function: FunctionId, wanted: impl Fn(Op) -> bool) -> bool {
    let function = &module.functions[function];
    function.walk().any(|inst| wanted(function.insts[inst].op))
}

/// The globals that an entry point's code names, with repeats.
pub fn used_globals(module: &Module, entry: FunctionId) -> Vec<GlobalId> {
    let mut used = Vec::new();
    for function in module.reachable_from(&[entry]) {
        let function = &module.functions[function];
        used.extend(
            function.walk().flat_map(|inst| function.operands(inst)).filter_map(|&value| module.as_global(value)),
        );
    }
    used
}
