//! Internal to verlan, with no stable interface: the preprocessor and the parser.

pub mod ast;
mod name;
mod token;

pub use name::{Name, Names};
pub use token::Token;
