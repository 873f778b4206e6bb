//! Internal to verlan, with no stable interface: the back ends that write source text.
//!
//! One writer rebuilds expressions and statements from the IR, and a dialect spells them for one language. Inline SPIR-V
//! is translated instruction by instruction, so the core library needs a text body only where that does not suit.

mod asm;
mod body;
mod calls;
pub mod codes;
mod control;
mod dialect;
mod expr;
mod function;
mod glsl;
mod helpers;
mod hlsl;
mod names;
mod native;
mod operations;
mod place;
mod resources;
mod storage;
mod template;
mod wgsl;
mod writer;

use verlan_base::options::Target;
use verlan_base::{Diagnostics, Options, Span};
use verlan_ir::Module;

/// The file and the line of a place in the user's source.
pub type Locate<'a> = &'a dyn Fn(Span) -> Option<(String, u32)>;

/// Writes a finished module in the language of `options.target`. The text means nothing if an error was reported.
pub fn emit(module: &mut Module, options: &Options, locate: Locate<'_>, diagnostics: &Diagnostics) -> String {
    match options.target {
        Target::Glsl => writer::write::<glsl::Glsl>(module, options, locate, diagnostics),
        Target::Hlsl => writer::write::<hlsl::Hlsl>(module, options, locate, diagnostics),
        Target::Wgsl => writer::write::<wgsl::Wgsl>(module, options, locate, diagnostics),
        Target::Cpp => writer::write::<native::Cpp>(module, options, locate, diagnostics),
        Target::Cuda => writer::write::<native::Cuda>(module, options, locate, diagnostics),
        Target::Spirv => unreachable!("SPIR-V is not text"),
    }
}
