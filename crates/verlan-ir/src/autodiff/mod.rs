//! Automatic differentiation.
//!
//! A derivative starts as a *driver*: a function with the derivative's signature that calls the original between
//! markers. All that is differentiable is inlined into it and simplified, and then one transform, forward or reverse,
//! replaces the markers. So every call that has an effect runs exactly once, in either mode.
//!
//! Within the transforms the derivative of a value has the value's own type, with zeros where there is no float. A
//! source type's `Differential` appears only in signatures. Where a type lacks room for it, `widen` adds some.

mod activity;
mod adjoint;
mod calls;
mod constants;
mod differential;
mod driver;
mod flatten;
mod forward;
mod locations;
mod loops;
mod reverse;
mod rules;
mod storage;
mod tape;
mod transpose;
mod widen;

use rustc_hash::FxHashMap;
pub use verlan_base::derivative::{Direction, FieldDerivative, Pairing};
use verlan_base::{Diagnostics, Options};

use crate::{FunctionId, MathOp, Module, Type, validate_after};

/// What differentiation needs to know of the source.
#[derive(Debug, Default)]
pub struct Derivatives {
    /// The functions that are to be made. Each has its parameters, and its body is replaced.
    pub requests: FxHashMap<FunctionId, Request>,
    /// A function that is not here is differentiated through its body.
    pub functions: FxHashMap<FunctionId, Treatment>,
    /// The fields of a struct that is not here all have a derivative, in the same position.
    pub fields: FxHashMap<Type, Vec<FieldDerivative>>,
    /// The `Differential` of each struct whose fields do not account for all of it.
    pub whole_differentials: FxHashMap<Type, Type>,
    /// The values of the differentiable interfaces.
    pub interfaces: FxHashMap<Type, Interface>,
    /// The `dzero` of each struct that declares one, or that a trivial derivative gives.
    pub zeros: FxHashMap<Type, FunctionId>,
    /// The `dadd` of each struct that declares one.
    pub sums: FxHashMap<Type, FunctionId>,
    /// By operation, operand and type: a function of the operands and `d`, giving `d` times that partial derivative.
    pub partials: FxHashMap<(MathOp, usize, Type), FunctionId>,
    /// By operation and the type of its first operand: the same function in terms of simpler ones.
    pub expansions: FxHashMap<(MathOp, Type), FunctionId>,
    wide_types: widen::WideTypes,
}

#[derive(Debug)]
pub struct Interface {
    /// If any member is packed, the tag is the first element of this field.
    pub tag_field: u32,
    /// The members that share the value's words.
    pub packed: Vec<PackedMember>,
}

#[derive(Debug)]
pub struct PackedMember {
    pub ty: Type,
    pub tag: u32,
    pub wrap: FunctionId,
    pub unwrap: FunctionId,
}

#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub original: FunctionId,
    pub direction: Direction,
    /// The original is only treated as differentiable, so its outputs' derivatives are their types' `dzero`.
    pub is_trivial: bool,
    /// Only a function that is computed again needs it, so it is made when one is.
    pub is_on_demand: bool,
}

/// How derivatives pass through the calls of a function.
#[derive(Clone, Debug, Default)]
pub struct Treatment {
    pub params: Vec<Parameter>,
    pub has_differentiable_result: bool,
    /// Its result is `no_diff`.
    pub has_excluded_result: bool,
    /// Its result is an `IDifferentiablePtrType`, whose companion comes from `forward` in either direction.
    pub returns_location: bool,
    /// If not, and it has no derivative of the user's, its results are constants.
    pub has_differentiable_body: bool,
    /// The source says that they are, by `no_diff` or `[TreatAsDifferentiable]`.
    pub is_excluded: bool,
    pub forward: Option<FunctionId>,
    pub backward: Option<FunctionId>,
    /// Called in its place within derivatives.
    pub substitute: Option<FunctionId>,
    pub storage: Storage,
}

/// How the reverse sweep comes by the values of a function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Storage {
    #[default]
    Automatic,
    Checkpoint,
    /// If its body is differentiated: the same function, with a backward derivative that starts from the arguments.
    Recompute(Option<FunctionId>),
    /// It is a request's original, so what it calls has only just run.
    Root,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub pairing: Pairing,
    /// It is `no_diff`.
    pub is_excluded: bool,
    pub is_read: bool,
    pub is_written: bool,
}

/// The operations that differentiation gives a meaning to. Only `Detach` and `Lose` are left afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Marker {
    /// `[x]`: `x`, as a constant to any derivative.
    Detach,
    /// `[x]`: the same, where the source did not ask for it. It is worth a warning if it changes a derivative.
    Lose,
    /// `[x]`: `x`, which the reverse sweep does not compute again.
    Checkpoint,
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
pub fn differentiate(module: &mut Module, mut derivatives: Derivatives, options: &Options, diagnostics: &Diagnostics) {
    derivatives.wide_types = widen::WideTypes::of(module, &derivatives);
    let mut requests: Vec<FunctionId> =
        derivatives.requests.iter().filter(|(_, request)| !request.is_on_demand).map(|(&id, _)| id).collect();
    requests.sort_unstable();
    let mut flattener = flatten::Flattener::new(module, &derivatives, options, diagnostics);
    requests.into_iter().for_each(|id| flattener.derive(module, id));
    if !diagnostics.has_errors() {
        widen::fit_calls(module, &derivatives);
    }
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
