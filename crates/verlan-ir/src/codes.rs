//! The diagnostics of the IR's passes.

use verlan_base::Code;

/// A value that the target needs as a constant is not one, even after inlining and unrolling.
pub const NOT_CONSTANT: Code = Code(500);
/// A `static_assert` is false, or its condition is not constant.
pub const STATIC_ASSERTION: Code = Code(501);
/// A `[ForceUnroll]` loop has no known end.
pub const CANNOT_UNROLL: Code = Code(502);
/// A function calls itself, directly or through others.
pub const RECURSION: Code = Code(503);
/// A resource or a reference cannot be traced to the variables that it comes from.
pub const AMBIGUOUS_RESOURCE: Code = Code(504);
/// A resource variable is used before anything is assigned to it.
pub const UNASSIGNED_RESOURCE: Code = Code(505);
/// A backward derivative must store a value for each iteration of a loop that has no known bound.
pub const UNBOUNDED_LOOP: Code = Code(506);
/// A forward derivative passes through a function that has only a backward one, and is zero from there.
pub const ONLY_BACKWARD: Code = Code(507);
/// A derivative that matters passes through a type or a function that has none.
pub const LOST_DERIVATIVE: Code = Code(540);
/// A `[PreferRecompute]` function cannot safely run twice.
pub const NOT_RECOMPUTED: Code = Code(541);
