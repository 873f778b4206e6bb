//! The diagnostics of the text back ends.

use verlan_base::Code;

/// The target language cannot express a type, a layout or an operation.
pub const NOT_IN_TARGET: Code = Code(750);
/// The text of an `__intrinsic_asm` has a `$` that stands for nothing.
pub const BAD_TEMPLATE: Code = Code(751);
/// A text file has no entry point, or a GLSL file has more than one.
pub const ONE_ENTRY_POINT: Code = Code(752);
