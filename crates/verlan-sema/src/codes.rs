//! The checker's diagnostic codes.

use verlan_base::Code;

/// A name that nothing visible declares.
pub const UNDEFINED_NAME: Code = Code(200);
/// A member that the type does not have.
pub const NO_MEMBER: Code = Code(201);
/// Two declarations of one name.
pub const REDEFINITION: Code = Code(202);
/// A name or a call that could mean several things.
pub const AMBIGUOUS: Code = Code(203);
/// A declaration that depends on itself.
pub const CYCLE: Code = Code(204);
/// A module or an included file that cannot be found.
pub const MODULE_NOT_FOUND: Code = Code(205);
/// A declaration that is private or internal to somewhere else.
pub const NOT_ACCESSIBLE: Code = Code(206);
/// Something else where a type belongs.
pub const EXPECTED_TYPE: Code = Code(210);
/// Something else where a value belongs.
pub const EXPECTED_VALUE: Code = Code(211);
/// A value that must be known when compiling, and is not.
pub const NOT_CONSTANT: Code = Code(212);
/// A type that cannot exist, or cannot be used here.
pub const INVALID_TYPE: Code = Code(213);
/// A value that does not convert to the type needed.
pub const TYPE_MISMATCH: Code = Code(220);
/// An operator that does not apply to its operands.
pub const INVALID_OPERANDS: Code = Code(221);
/// A write to something that cannot be written.
pub const NOT_WRITABLE: Code = Code(222);
/// A call that no overload accepts.
pub const NO_OVERLOAD: Code = Code(223);
/// A call of something that is not a function.
pub const NOT_CALLABLE: Code = Code(224);
/// A subscript of something that has none, or past its end.
pub const INVALID_INDEX: Code = Code(225);
/// An initialiser with too many or too few elements.
pub const INITIALIZER_SIZE: Code = Code(226);
/// An implicit conversion that drops elements.
pub const TRUNCATION: Code = Code(227);
/// Generic or template arguments that do not fit their parameters.
pub const GENERIC_ARGUMENTS: Code = Code(230);
/// A type that does not meet a constraint.
pub const UNMET_CONSTRAINT: Code = Code(231);
/// A type that lacks a requirement of its interface.
pub const MISSING_REQUIREMENT: Code = Code(232);
/// A pack that is used, declared or constrained wrongly.
pub const INVALID_PACK: Code = Code(238);
/// An error that is thrown where nothing takes it, or without `try`.
pub const UNHANDLED_ERROR: Code = Code(239);
/// A statement that is not allowed where it stands.
pub const MISPLACED_STATEMENT: Code = Code(240);
/// A function that can end without returning its value.
pub const MISSING_RETURN: Code = Code(241);
/// A `static_assert` whose condition is false.
pub const STATIC_ASSERT: Code = Code(242);
/// A read of a variable that nothing has written.
pub const UNINITIALIZED: Code = Code(243);
/// A declaration that breaks a rule of its kind.
pub const INVALID_DECLARATION: Code = Code(250);
/// An attribute that is not known.
pub const UNKNOWN_ATTRIBUTE: Code = Code(251);
/// An attribute or modifier in the wrong place, or with the wrong arguments.
pub const INVALID_ATTRIBUTE: Code = Code(252);
/// A use of what is marked `[deprecated]`.
pub const DEPRECATED: Code = Code(253);
/// A use of what is not available on the target or in the stage.
pub const UNAVAILABLE: Code = Code(254);
/// A discarded result of a `[NoDiscard]` function.
pub const DISCARDED_RESULT: Code = Code(255);
/// An entry point that needs a capability which the profile lacks.
pub const BEYOND_PROFILE: Code = Code(256);
/// An entry point that is missing, or whose stage is not known.
pub const ENTRY_POINT: Code = Code(260);
/// A derivative of a function that has none.
pub const NOT_DIFFERENTIABLE: Code = Code(380);
/// A user's derivative or substitute that does not fit its function.
pub const INVALID_DERIVATIVE: Code = Code(381);
/// A `Differential` type that does not fit its struct.
pub const INVALID_DIFFERENTIAL: Code = Code(382);
/// A derivative that would be dropped with no `no_diff` or `detach` to say so.
pub const LOST_DERIVATIVE: Code = Code(383);
/// A loop with no known bound, in a differentiable function.
pub const UNBOUNDED_LOOP: Code = Code(384);
