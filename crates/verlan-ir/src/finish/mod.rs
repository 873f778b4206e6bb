//! The last passes before a back end.

mod aggregates;
mod exits;

use verlan_base::{Diagnostics, Options};

use crate::optimize::clean_up;
use crate::{Module, validate_after};

/// Afterwards an `ExtractDynamic` is only of a vector, and each `Exit` is one branch of a structured target: an `If`
/// is left only from its own regions, a `Block` or a `Switch` only through `If`s, and no `Loop` is crossed.
pub fn finish(module: &mut Module, options: &Options, diagnostics: &Diagnostics) {
    if !validate_after("placing the parameters", module, diagnostics) {
        return;
    }
    clean_up(module, options, &module.reachable());
    let mut tables = aggregates::Tables::default();
    for id in module.reachable() {
        aggregates::access_in_place(module, id, &mut tables);
        module.edit(id, exits::shorten);
    }
    validate_after("finishing", module, diagnostics);
}
