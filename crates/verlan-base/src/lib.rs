//! Internal to verlan, with no stable interface: spans, diagnostics, options and scalars.

mod attribute;
mod core_library;
pub mod derivative;
mod diagnostic;
mod id;
pub mod options;
mod peer_warnings;
mod scalar;
mod span;
mod stage;

pub use attribute::{Attr, AttrForm};
pub use core_library::CoreLibrary;
pub use diagnostic::{Code, Diagnostic, Diagnostics, Severity};
pub use id::{Id, IdVec};
pub use options::Options;
pub use scalar::{BinaryOp, Number, Scalar, UnaryOp};
pub use span::Span;
pub use stage::Stage;
