//! The diagnostics of the preprocessor and the parser.

use verlan_base::Code;

/// A file could not be found or read.
pub const MISSING_FILE: Code = Code(100);
/// An include matches a file only in another letter case.
pub const INCLUDE_CASE: Code = Code(101);
/// A comment or literal has no end.
pub const UNTERMINATED: Code = Code(102);
/// A number, character or string literal is malformed or too large.
pub const BAD_LITERAL: Code = Code(103);
/// A preprocessor directive is unknown or malformed.
pub const BAD_DIRECTIVE: Code = Code(110);
/// `#if`, `#else` and `#endif` do not pair up.
pub const UNBALANCED_CONDITIONAL: Code = Code(111);
/// The condition of an `#if` is not an integer constant expression.
pub const BAD_CONDITION: Code = Code(112);
/// A macro's definition is malformed.
pub const BAD_MACRO: Code = Code(113);
/// A macro is defined again with another body.
pub const MACRO_REDEFINED: Code = Code(114);
/// A macro is given the wrong number of arguments, or its arguments have no end.
pub const MACRO_ARGUMENTS: Code = Code(115);
/// The source has an `#error` or a `#warning`.
pub const USER_MESSAGE: Code = Code(116);
/// A `#pragma` is malformed.
pub const BAD_PRAGMA: Code = Code(117);
/// A `#language` directive names an unknown language or version.
pub const BAD_LANGUAGE: Code = Code(118);
/// A token cannot come here.
pub const UNEXPECTED_TOKEN: Code = Code(130);
/// A `register`, `packoffset` or `layout` annotation is malformed.
pub const BAD_ANNOTATION: Code = Code(131);
/// The syntax belongs to another language or version.
pub const WRONG_LANGUAGE: Code = Code(132);
/// Syntax of the Direct3D effects framework is ignored.
pub const EFFECT_SYNTAX: Code = Code(133);
