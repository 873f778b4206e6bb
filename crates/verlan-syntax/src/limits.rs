//! Limits on source text. Past one, the compile stops with an error that names it.

/// Files that include one another.
pub const INCLUDE_DEPTH: usize = 200;
/// Macro calls inside the arguments of macro calls.
pub const MACRO_DEPTH: u32 = 1024;
/// Tokens that one use of a macro may pass through, on its way to its result.
pub const EXPANSION_TOKENS: usize = 1 << 24;
/// Tokens in the result of one use of a macro.
pub const RESULT_TOKENS: usize = 1 << 20;
/// Tokens in a file, with all that it includes and expands to.
pub const FILE_TOKENS: usize = 1 << 23;
/// Brackets, blocks and prefix operators inside one another.
pub const NESTING: u32 = 256;
/// The depth of a syntax tree, where a chain such as `a + b + c` or `else if` counts one for each link.
pub const TREE_DEPTH: u32 = 4096;
/// Syntax errors in a file or a body, after which the rest is not read.
pub const ERRORS: usize = 100;
