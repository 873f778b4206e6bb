//! The diagnostics that come from no step of the compiler. `verlan explain CODE` describes any code.

use verlan_base::Code;

/// The command line is malformed, or asks for something that cannot be done.
#[doc(hidden)]
pub const USAGE: Code = Code(800);
/// An output file could not be written.
#[doc(hidden)]
pub const CANNOT_WRITE: Code = Code(801);
/// There were more diagnostics than are shown.
pub const TOO_MANY: Code = Code(802);
/// The manifest of `verlan build` cannot be read, or is malformed.
#[doc(hidden)]
pub const BAD_MANIFEST: Code = Code(803);
/// There is nothing to compile, since no function is an entry point.
pub const NO_ENTRY_POINT: Code = Code(804);
