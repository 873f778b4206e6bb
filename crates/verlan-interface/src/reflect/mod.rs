//! Describes a compiled module's parameters and entry points, from the same decisions that made its variables.

mod json;
mod table;
pub mod typed;
mod types;
mod varyings;

pub use json::reflection_json;
pub use table::{reflection_table, type_name};
