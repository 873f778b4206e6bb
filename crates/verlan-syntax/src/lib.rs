//! Internal to verlan, with no stable interface: the preprocessor and the parser.

pub mod ast;
pub mod codes;
mod file_system;
mod lexer;
pub mod limits;
mod literal;
mod name;
mod parse;
mod preprocess;
mod session;
mod shelf;
mod source;
mod token;
mod words;

pub use file_system::{FileSystem, MemoryFileSystem};
pub use name::{Name, Names};
pub use session::{Session, preprocess_text};
pub use shelf::Shelf;
pub use source::{Expansion, FileId, Location, SourceFile, Sources};
pub use token::Token;
