//! Automatic differentiation.
//!
//! A derivative starts as a *driver*: a function with the derivative's signature that calls the original between
//! markers. All that is differentiable is inlined into it and simplified, and then one transform, forward or reverse,
//! replaces the markers. So every call that has an effect runs exactly once, in either mode.
//!
//! Within the transforms the derivative of a value has the value's own type, with zeros where there is no float. A
//! source type's `Differential` appears only in signatures.

mod activity;
mod adjoint;
mod calls;
mod differential;
mod driver;
mod flatten;
mod forward;
mod locations;
mod loops;
mod reverse;
mod rules;
mod tape;
mod transpose;

use rustc_hash::FxHashMap;
pub use verlan_base::derivative::{Direction, Pairing};
use verlan_base::{Diagnostics, Options};

use crate::{FunctionId, MathOp, Module, Type, validate_after};

/// What differentiation needs to know of the source.
#[derive(Debug, Default)]
pub struct Derivatives {
    /// The functions that are to be made. Each has its parameters, and its body is replaced.
    pub requests: FxHashMap<FunctionId, Request>,
    /// A function that is not here is differentiated through its body.
    pub functions: FxHashMap<FunctionId, Treatment>,
    /// For each field of a struct, the field of its `Differential` that holds its derivative, if it has one. The fields
    /// of a struct that is not here all have one, in the same position.
    pub fields: FxHashMap<Type, Vec<Option<u32>>>,
    /// The `dzero` of each type that a trivial derivative gives.
    pub zeros: FxHashMap<Type, FunctionId>,
    /// By operation, operand and type: a function of the operands and `d`, giving `d` times that partial derivative.
    pub partials: FxHashMap<(MathOp, usize, Type), FunctionId>,
    /// By operation and the type of its first operand: the same function in terms of simpler ones.
    pub expansions: FxHashMap<(MathOp, Type), FunctionId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub original: FunctionId,
    pub direction: Direction,
    /// The original is only treated as differentiable, so its outputs' derivatives are their types' `dzero`.
    pub is_trivial: bool,
}

/// How derivatives pass through the calls of a function.
#[derive(Clone, Debug, Default)]
pub struct Treatment {
    pub params: Vec<Parameter>,
    pub has_differentiable_result: bool,
    /// Its result is an `IDifferentiablePtrType`, whose companion comes from `forward` in either direction.
    pub returns_location: bool,
    /// If not, and it has no derivative of the user's, its results are constants.
    pub has_differentiable_body: bool,
    pub forward: Option<FunctionId>,
    pub backward: Option<FunctionId>,
    /// Called in its place within derivatives.
    pub substitute: Option<FunctionId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub pairing: Pairing,
    pub is_read: bool,
    pub is_written: bool,
}

/// The operations that differentiation gives a meaning to. Only `Detach` is left afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Marker {
    /// `[x]`: `x`, as a constant to any derivative.
    Detach,
    /// `[x, tangent]`: `x`, as an input of a forward derivative.
    Seed,
    /// `[x]`: the tangent of `x`.
    Tangent,
    /// `[x, pointer]`: `x`, as an input of a backward derivative, which stores its adjoint there as a `Differential`.
    Source,
    /// `[x, adjoint]`: `x` is an output of a backward derivative.
    Sink,
    /// `[x, other]`: `x`, whose derivatives are kept in the location `other`.
    Companion,
}

/// Gives each requested derivative its body.
pub fn differentiate(module: &mut Module, derivatives: &Derivatives, options: &Options, diagnostics: &Diagnostics) {
    let mut requests: Vec<FunctionId> = derivatives.requests.keys().copied().collect();
    requests.sort_unstable();
    let mut flattener = flatten::Flattener::new(module, derivatives, options, diagnostics);
    requests.into_iter().for_each(|id| flattener.derive(module, id));
    validate_after("differentiating", module, diagnostics);
}

impl Treatment {
    fn custom(&self, direction: Direction) -> Option<FunctionId> {
        match direction {
            Direction::Forward => self.forward,
            Direction::Backward => self.backward,
        }
    }
}
