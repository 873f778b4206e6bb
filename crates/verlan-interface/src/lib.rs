//! Internal to verlan, with no stable interface: bindings, stage inputs and outputs, and reflection.
//!
//! [`connect`] decides all that a host or a neighbouring stage can observe. It runs before optimisation, so that what
//! a shader happens to use changes nothing. [`place`] runs after it, when each access is a chain from one parameter,
//! and moves those chains to the variables that are really bound.

mod asm;
mod binding;
pub mod codes;
mod place;
mod ranges;
mod reflect;
mod stage;
mod target;

use verlan_base::{Diagnostics, Options};
use verlan_ir::Module;

pub use place::place;
pub use reflect::{reflection_json, reflection_table, typed};

/// What [`connect`] has decided.
#[derive(Debug)]
pub struct Parameters {
    bindings: binding::Bindings,
    /// One for each entry point.
    stages: Vec<stage::Connected>,
}

/// Gives each shader parameter its binding, and wraps each entry point in a function that moves its stage variables.
pub fn connect(module: &mut Module, options: &Options, diagnostics: &Diagnostics) -> Parameters {
    let declared = module.globals.ids().collect::<Vec<_>>();
    stage::mark_ordered(module, options);
    let stages = stage::connect(module, &declared, options, diagnostics);
    let bindings = binding::assign(module, &declared, &stages, &target::binding_options(options), diagnostics);
    Parameters { bindings, stages }
}
