//! A fast shader compiler for Slang and HLSL.
//!
//! ```
//! use verlan::{Compiler, Disk, Options};
//!
//! let source = r#"
//!     RWStructuredBuffer<float> values;
//!
//!     [shader("compute")] [numthreads(64, 1, 1)]
//!     void scale(uint index : SV_DispatchThreadID) { values[index] *= FACTOR; }
//! "#;
//! let options = Options::new().define("FACTOR", "2").reflect(true);
//! let output = Compiler::new(Disk).compile_source("scale.slang", source, &options)?;
//! assert_eq!(output.spirv[0], 0x0723_0203);
//!
//! let interface = output.reflection.expect("it was asked for").interface;
//! assert_eq!(interface.resources[0].name, "values");
//! assert_eq!(interface.entry_points[0].workgroup_size, Some([64, 1, 1]));
//! # Ok::<(), verlan::Error>(())
//! ```
//!
//! The compiler reads only through the [`FileSystem`] that it is given ([`Disk`] is the real one), reads its files
//! afresh in each call, and prints nothing. A `Compiler` can be shared by threads.
//!
//! An [`Error`] is data, and prints as the command line would print it:
//!
//! ```
//! use verlan::{Compiler, MemoryFileSystem, Options};
//!
//! let files = MemoryFileSystem::new().with("a.slang", "import b;").with("b.slang", "int x = ;");
//! let error = Compiler::new(files).check(&["a.slang"], &Options::new()).unwrap_err();
//! assert_eq!(error.diagnostics[0].location.as_ref().unwrap().to_string(), "b.slang:1:9");
//! assert!(error.to_string().starts_with("error[V0130]: expected an expression"));
//! ```
//!
//! # Features
//!
//! Each [`Target`] is a feature: `spirv`, `glsl`, `hlsl`, `wgsl`, `cpp` and `cuda`. All are on by default, and asking
//! for one that is off is an error. They choose outputs only: both Slang and HLSL can always be read.

#![warn(missing_docs)]

mod back_end;
pub mod codes;
mod compiler;
mod diagnostic;
mod disk;
mod options;
mod overlay;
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
    pub use verlan_interface::typed::{
        Access, Constant, Data, DataShape, EntryPoint, Field, Image, ImageShape, Interface, Resource, ResourceKind,
        Scalar, Slot, Varying,
    };
}

/// What verlan's own command line needs. It has no stable interface.
#[doc(hidden)]
pub mod internal {
    pub use verlan_base::options::*;

    pub use crate::report::{WarningPolicy, WarningSet};
}
