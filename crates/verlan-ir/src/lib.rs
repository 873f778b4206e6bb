//! Internal to verlan, with no stable interface: the structured IR and its passes.
//!
//! The IR is monomorphic SSA whose control flow is a tree; [`function`] says when each value exists.

pub mod annotation;
pub mod asm;
pub mod autodiff;
mod builder;
pub mod byte_address;
pub mod codes;
pub mod constant;
mod dead_code;
mod finish;
mod fold;
pub mod function;
mod graph;
pub mod layout;
pub mod module;
mod non_uniform;
pub mod op;
mod optimize;
mod print;
mod rewrite;
pub mod types;
mod validate;
mod walk;

pub use annotation::{Annotation, AnnotationArg, Annotations};
pub use builder::Builder;
pub use byte_address::*;
pub use constant::{Constant, ConstantKind, Constants};
pub use dead_code::remove_dead_code;
pub use finish::finish;
pub use function::{Control, ControlId, ControlKind, Function, Inst, InstData, Region, RegionId, Value};
pub use module::{EntryPoint, FunctionId, Global, GlobalId, Module};
pub use non_uniform::NonUniformity;
pub use op::{Effects, MathOp, Op};
pub use optimize::optimize;
pub use rewrite::Rewrite;
pub use types::{Space, Type, TypeKind, Types};
pub use validate::{validate, validate_after};
pub use walk::Walk;
