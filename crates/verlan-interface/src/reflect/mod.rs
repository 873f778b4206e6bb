//! Describes a compiled module's parameters and entry points, from the same decisions that made its variables.

mod json;
mod table;
mod types;

pub use json::reflection_json;
pub use table::reflection_table;

use verlan_ir::module::ModeOperand;
use verlan_ir::{EntryPoint, Module};

/// An extent that is a specialisation constant counts as its default.
fn workgroup_size(module: &Module, entry: &EntryPoint) -> Option<Vec<u64>> {
    let extent = |operand: &ModeOperand| match *operand {
        ModeOperand::Literal(extent) => extent.into(),
        ModeOperand::Specialized(constant) => {
            module.globals[constant].initial.and_then(|value| module.as_number(value.into())).map_or(0, |it| it.bits)
        }
    };
    Some(entry.modes.iter().find(|mode| mode.name == "LocalSize")?.operands.iter().map(extent).collect())
}
