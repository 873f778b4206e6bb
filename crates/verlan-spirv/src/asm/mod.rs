//! Inline SPIR-V: `spirv_asm` blocks and `vk::ext_instruction` calls.

mod abort;
mod classes;
mod effects;
mod flow;
mod operands;
mod resolve;
mod special;
mod write;

pub use resolve::resolve_asm;

/// The id of a block's value.
const RESULT: &str = "result";
/// Not an opcode: `__truncate Type id Type id` resizes and converts a vector.
const TRUNCATE: &str = "__truncate";
/// The first operand of `OpExecutionMode`: every entry point that reaches the block.
const ENTRY_POINT: &str = "__entryPoint";
