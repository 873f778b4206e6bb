//! The diagnostics of the SPIR-V back end.

use verlan_base::Code;

/// Inline SPIR-V names an opcode or enumerant that does not exist.
pub const UNKNOWN_SPIRV_NAME: Code = Code(700);
/// An inline SPIR-V instruction has too few or too many operands, or one of the wrong kind.
pub const BAD_SPIRV_OPERANDS: Code = Code(701);
/// Inline SPIR-V uses an id that it never defines, or defines one twice.
pub const BAD_SPIRV_ID: Code = Code(702);
/// A value that SPIR-V needs as a literal or a constant is not constant.
pub const NOT_CONSTANT: Code = Code(703);
/// A decoration is malformed, or cannot be applied to this declaration.
pub const BAD_DECORATION: Code = Code(704);
/// An operation is not available in the stage of an entry point that reaches it.
pub const WRONG_STAGE: Code = Code(705);
/// A feature needs a later version of SPIR-V than the one asked for.
pub const VERSION_TOO_LOW: Code = Code(706);
/// A feature needs an extension that the options do not allow.
pub const EXTENSION_NOT_ALLOWED: Code = Code(707);
/// A type or an operation has no form in SPIR-V.
pub const NOT_REPRESENTABLE: Code = Code(708);
