//! The diagnostics of binding and stage assignment.

use verlan_base::Code;

/// A binding, set, location or id is negative or too large.
pub const BAD_NUMBER: Code = Code(600);
/// Two parameters are given the same binding. A warning, since aliasing can be meant.
pub const OVERLAPPING_BINDINGS: Code = Code(601);
/// `-fvk-bind-register` is in use and does not cover a resource.
pub const UNMAPPED_REGISTER: Code = Code(602);
/// An attribute is on a parameter of a kind that it does not apply to.
pub const MISPLACED_ATTRIBUTE: Code = Code(603);
/// Two specialisation constants have the same id.
pub const DUPLICATE_CONSTANT_ID: Code = Code(604);
/// An image format is not known, or does not suit the texture's type.
pub const BAD_FORMAT: Code = Code(605);
/// An entry point uses more than one block of push constants.
pub const SEVERAL_PUSH_CONSTANTS: Code = Code(606);
/// An array of resources has a shape or an index that no descriptor array can express.
pub const BAD_RESOURCE_ARRAY: Code = Code(607);
/// A resource is used in a way that does not lead back to one parameter.
pub const UNBOUND_RESOURCE: Code = Code(608);
/// A subpass input has no attachment index. A warning, since Vulkan gives that a meaning.
pub const MISSING_ATTACHMENT_INDEX: Code = Code(609);
/// A buffer holds a resource or an array of no length, where its kind does not allow one.
pub const BAD_BUFFER_CONTENT: Code = Code(610);
/// A register's letter is not that of its resource's type.
pub const WRONG_REGISTER_CLASS: Code = Code(611);
/// Register shifts put resources of two classes at one binding. A warning, since one may go unused.
pub const SHIFT_CONFLICT: Code = Code(612);
/// A register gives no Vulkan binding under slangc's rules. A warning.
pub const IGNORED_REGISTER: Code = Code(613);

/// A stage input or output has no semantic.
pub const MISSING_SEMANTIC: Code = Code(620);
/// A semantic starts with `SV_` but is no system value, or a built-in's name is not known.
pub const UNKNOWN_SYSTEM_VALUE: Code = Code(621);
/// A system value is not an input, or not an output, of this stage.
pub const MISPLACED_SYSTEM_VALUE: Code = Code(622);
/// A stage input or output has a type that it cannot have.
pub const BAD_VARYING_TYPE: Code = Code(623);
/// Two inputs, or two outputs, have the same semantic.
pub const DUPLICATE_SEMANTIC: Code = Code(624);
/// Two inputs, or two outputs, are given the same location.
pub const OVERLAPPING_LOCATIONS: Code = Code(625);
/// Some inputs, or some outputs, have a location and others do not.
pub const PARTIAL_LOCATIONS: Code = Code(626);
/// An entry point lacks an attribute or a parameter that its stage needs.
pub const INCOMPLETE_ENTRY_POINT: Code = Code(627);
/// An attribute of an entry point has a value that is not allowed.
pub const BAD_STAGE_ATTRIBUTE: Code = Code(628);
/// An entry point has a parameter or a result that its stage cannot have.
pub const BAD_STAGE_PARAMETER: Code = Code(629);
/// An operation that needs a fragment input is given another value.
pub const NOT_AN_INPUT: Code = Code(630);
/// By slangc's rules, `SV_TargetN` gets a location other than `N`. A warning.
pub const TARGET_OUT_OF_ORDER: Code = Code(631);
/// A mesh shader reads one of its outputs.
pub const MESH_OUTPUT_READ: Code = Code(632);
