//! A fast shader compiler for Slang and HLSL.
//!
//! ```
//! use verlan::{Compiler, MemoryFileSystem, Options};
//!
//! let source = r#"
//!     RWStructuredBuffer<float> values;
//!
//!     [shader("compute")] [numthreads(64, 1, 1)]
//!     void scale(uint index : SV_DispatchThreadID) { values[index] *= FACTOR; }
//! "#;
//! let compiler = Compiler::new(MemoryFileSystem::new().with("scale.slang", source));
//! let output = compiler.compile(&["scale.slang"], &Options::new().define("FACTOR", "2"))?;
//! assert_eq!(output.spirv[0], 0x0723_0203);
//! # Ok::<(), verlan::Error>(())
//! ```
//!
//! The compiler reads only through the [`FileSystem`] that it is given ([`Disk`] is the real one), reads its files
//! afresh in each call, and prints nothing. A `Compiler` can be shared by threads.

#![warn(missing_docs)]

pub mod codes;
mod compiler;
mod diagnostic;
mod disk;
mod options;
mod pipeline;
mod render;
mod report;
mod scratch;

pub use compiler::{Compiler, Output, Preprocessed, Reflection};
pub use diagnostic::{Diagnostic, Error, Location, Note};
pub use disk::Disk;
pub use options::Options;
pub use render::Style;
pub use verlan_base::options::{BufferLayout, Convention, Language, MatrixOrder, Target};
pub use verlan_base::{Code, Severity, Stage};
pub use verlan_syntax::{FileSystem, MemoryFileSystem};

/// A module's resources and entry points, as data.
pub mod reflection {
    pub use verlan_base::Scalar;
    pub use verlan_interface::typed::{Data, DataShape, EntryPoint, Field, Interface, Resource, ResourceKind};
}

/// What verlan's own command line needs. It has no stable interface.
#[doc(hidden)]
pub mod internal {
    pub use verlan_base::options::*;

    pub use crate::report::{WarningPolicy, WarningSet};
}
