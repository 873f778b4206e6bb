//! The diagnostics of lowering.

use verlan_base::Code;

/// A function that is reached has no `__target_switch` case for the target.
pub const NO_TARGET_CASE: Code = Code(400);
/// A function calls itself, directly or through others.
pub const RECURSION: Code = Code(401);
/// A function that is called, or an `extern` type that is used, is never defined.
pub const UNDEFINED: Code = Code(402);
/// A function that is reached is `__intrinsic_asm` text, and the target is SPIR-V.
pub const TEXT_FOR_SPIRV: Code = Code(403);
/// An address is needed of something that has none.
pub const NO_ADDRESS: Code = Code(404);
/// An `__intrinsic_op` or `__intrinsic_type` is unknown, or does not fit its declaration.
pub const BAD_INTRINSIC: Code = Code(405);
/// A generic argument makes a vector, matrix or array of an impossible size or element type.
pub const BAD_TYPE: Code = Code(406);
/// A value must be known when the shader is compiled, and is not.
pub const NOT_CONSTANT: Code = Code(407);
/// An operation or conversion is meaningless for the types that it is given, often through a generic argument.
pub const BAD_OPERAND: Code = Code(408);
/// A value cannot be seen as bytes, or a bit cast changes its size.
pub const BAD_BIT_CAST: Code = Code(409);
/// A use of an interface value cannot be resolved to the types that it may hold.
pub const BAD_DISPATCH: Code = Code(410);
/// A type is larger than the `[anyValueSize]` of an interface that holds it.
pub const ANY_VALUE_SIZE: Code = Code(411);
/// The value of a variable depends on itself, or a constant has no value.
pub const BAD_INITIALIZER: Code = Code(412);
/// An error is thrown that nothing catches and that the function does not declare.
pub const UNCAUGHT_ERROR: Code = Code(413);
/// A subscript or property lacks the accessor that a use needs.
pub const MISSING_ACCESSOR: Code = Code(414);
