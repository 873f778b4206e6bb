//! Slang's capabilities: what `[require(..)]` states, what code needs, and what a profile gives.

mod declared;
mod names;
mod needs;
mod reachable;
mod set;

use rustc_hash::FxHashMap;
use verlan_base::Span;

use crate::ty::DeclId;
use set::Capabilities;

#[derive(Default)]
pub(crate) struct State {
    /// Some declaration has a `[require]`, or the options name a capability.
    pub is_in_use: bool,
    /// What each Slang declaration calls, reads or does.
    uses: FxHashMap<DeclId, Vec<Use>>,
    /// The labels of the arms of `__target_switch` and `__stage_switch`.
    guards: Vec<Capabilities>,
    needs: FxHashMap<DeclId, Capabilities>,
    names: names::Names,
}

#[derive(Clone, Copy)]
pub(crate) struct Use {
    what: Used,
    span: Span,
    guard: Guard,
}

#[derive(Clone, Copy)]
pub(crate) enum Used {
    Decl(DeclId),
    Discard,
    /// The labels of a switch that has no `default`.
    Arms(Guard),
}

/// Says where a statement is compiled at all.
#[derive(Clone, Copy, Default)]
pub(crate) struct Guard(Option<u32>);
