//! Internal to verlan, with no stable interface: the back ends that write source text.
//!
//! One writer rebuilds expressions and statements from the IR, and a dialect spells them for one language. Inline SPIR-V
//! is translated instruction by instruction, so the core library needs a text body only where that does not suit.

// A dialect whose feature is off is still checked, but no code is made for it.
#![cfg_attr(
    not(all(feature = "glsl", feature = "hlsl", feature = "wgsl", feature = "cpp", feature = "cuda")),
    allow(unused)
)]

mod asm;
mod body;
mod branch;
mod calls;
pub mod codes;
mod control;
mod dialect;
mod expr;
mod function;
mod glsl;
mod helpers;
mod hlsl;
mod loops;
mod names;
mod native;
mod operations;
mod place;
mod resources;
mod storage;
mod template;
mod uses;
mod wgsl;
mod writer;

use verlan_base::options::Target;
use verlan_base::{Diagnostics, Options, Span};
use verlan_ir::Module;

/// The file and the line of a place in the user's source.
pub type Locate<'a> = &'a dyn Fn(Span) -> Option<(String, u32)>;

/// Writes a finished module in the language of `options.target`, if that is one whose feature is on. The text means
/// nothing if an error was reported.
/// Each entry point is left with the name that the host must use.
pub fn emit(module: &mut Module, options: &Options, locate: Locate<'_>, diagnostics: &Diagnostics) -> Option<String> {
    type Write = fn(&mut Module, &Options, Locate<'_>, &Diagnostics) -> String;
    let writers: &[(Target, Write)] = &[
        #[cfg(feature = "glsl")]
        (Target::Glsl, writer::write::<glsl::Glsl>),
        #[cfg(feature = "hlsl")]
        (Target::Hlsl, writer::write::<hlsl::Hlsl>),
        #[cfg(feature = "wgsl")]
        (Target::Wgsl, writer::write::<wgsl::Wgsl>),
        #[cfg(feature = "cpp")]
        (Target::Cpp, writer::write::<native::Native>),
        #[cfg(feature = "cuda")]
        (Target::Cuda, writer::write::<native::Native>),
    ];
    let (_, write) = writers.iter().find(|writer| writer.0 == options.target)?;
    Some(write(module, options, locate, diagnostics))
}
