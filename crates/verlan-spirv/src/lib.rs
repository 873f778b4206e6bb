//! Internal to verlan, with no stable interface: the SPIR-V back end.
//!
//! One emitter writes words straight into the module's sections, declaring types, constants and variables when code
//! first uses them. Capabilities and extensions follow from what was written, by way of the grammar.

// Every target needs `resolve_asm`. Without the feature the emitter is still checked, but no code is made for it.
#![cfg_attr(not(feature = "emit"), allow(unused))]

mod arithmetic;
mod asm;
mod builtins;
mod check;
pub mod codes;
mod constants;
mod control;
mod debug;
mod decorations;
mod device_pointers;
mod disassemble;
mod emitter;
mod entry;
mod forms;
mod function;
mod globals;
mod grammar;
mod heap;
mod images;
mod interlock;
mod math;
mod memory;
mod nv_mesh;
mod reordering;
mod requirements;
mod spelled_types;
mod stages;
mod types;
mod writer;

pub use asm::resolve_asm;
pub use debug::DebugSource;
pub use disassemble::disassemble;
#[cfg(feature = "emit")]
pub use emitter::emit;
