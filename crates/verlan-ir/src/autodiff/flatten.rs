//! Makes each derivative: inlines what is differentiable into its driver, and then runs the transform.

use rustc_hash::{FxHashMap, FxHashSet};
use verlan_base::{Code, Diagnostic, Diagnostics, Options, Span};

use super::activity::Activity;
use super::differential::Emitter;
use super::storage::{self, OuterEffects};
use super::{Derivatives, Direction, Storage, Treatment, constants, forward, locations, reverse, widen};
use crate::function::Inlining;
use crate::optimize::Context;
use crate::{FunctionId, Module, Op, codes};

/// The longest chain of calls within a derivative.
const MAX_CALL_DEPTH: usize = 256;

pub(super) struct Flattener<'a> {
    derivatives: &'a Derivatives,
    diagnostics: &'a Diagnostics,
    simplifier: Context,
    /// The copy of each function that derivatives inline. It is the function itself until the copy is made.
    copies: FxHashMap<(FunctionId, Sweep), FunctionId>,
    derived: FxHashSet<FunctionId>,
    effects: OuterEffects,
    /// Several derivatives can have one cause for a warning.
    warned: FxHashSet<Span>,
    depth: usize,
}

/// What the copy of a function depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Sweep {
    direction: Direction,
    /// The original writes memory, so a read of it cannot be repeated.
    changes_memory: bool,
}

impl<'a> Flattener<'a> {
    pub fn new(module: &Module, derivatives: &'a Derivatives, options: &Options, diagnostics: &'a Diagnostics) -> Self {
        Flattener {
            derivatives,
            diagnostics,
            simplifier: Context::for_derivatives(module, options),
            copies: FxHashMap::default(),
            derived: FxHashSet::default(),
            effects: OuterEffects::default(),
            warned: FxHashSet::default(),
            depth: 0,
        }
    }

    pub fn derive(&mut self, module: &mut Module, id: FunctionId) {
        let derivatives = self.derivatives;
        let Some(&request) = derivatives.requests.get(&id).filter(|_| self.derived.insert(id)) else { return };
        let direction = request.direction;
        let changes_memory =
            direction == Direction::Backward && self.effects.of(module, derivatives, request.original).writes;
        let sweep = Sweep { direction, changes_memory };
        widen::widen(module, derivatives, id);
        module.edit(id, |module, out| {
            out.function.regions[out.region].insts.clear();
            let mut emitter = Emitter { module, out, derivatives };
            match direction {
                Direction::Forward => emitter.forward_driver(request),
                Direction::Backward => emitter.backward_driver(request),
            }
        });
        self.flatten(module, id, None, sweep);
        if self.diagnostics.has_errors() {
            return;
        }
        locations::pair_results(module, id, derivatives, self.diagnostics);
        let activity = Activity::of(module, derivatives, &module.functions[id], direction);
        self.report_losses(module, id, &activity);
        let function = &module.functions[id];
        let callees = function.walk().filter_map(|inst| function.insts[inst].op.callee());
        let repeated = callees
            .filter(|&callee| self.prefers_repeating(callee) && self.obstacle(module, callee, sweep).is_none())
            .collect();
        module.edit(id, |module, out| {
            let emitter = Emitter { module, out, derivatives };
            match direction {
                Direction::Forward => forward::transform(emitter, &activity, self.diagnostics),
                Direction::Backward => reverse::transform(emitter, &activity, repeated, self.diagnostics),
            }
        });
        if direction == Direction::Backward {
            storage::remove_checkpoints(module, id);
        }
        self.simplifier.forget(id);
    }

    fn warn(&mut self, code: Code, span: Span, message: String, help: &str) {
        if self.warned.insert(span) {
            self.diagnostics.report(Diagnostic::warning(code, span, message).help(help));
        }
    }

    fn report_losses(&mut self, module: &Module, id: FunctionId, activity: &Activity) {
        for &inst in &activity.losses {
            let data = module.functions[id].insts[inst];
            let (cause, help) = match data.op.callee() {
                Some(callee) => (
                    format!("`{}` has none", module.functions[callee].name),
                    "make it `[Differentiable]`, or write `no_diff` before the call",
                ),
                None => (
                    "it passes through a type that is not differentiable".into(),
                    "make that type or generic parameter `IDifferentiable`, or `detach(..)` what goes into it",
                ),
            };
            self.warn(codes::LOST_DERIVATIVE, data.span, format!("a derivative is lost here: {cause}"), help);
        }
    }

    fn prefers_repeating(&self, id: FunctionId) -> bool {
        self.derivatives.functions.get(&id).is_some_and(|treatment| matches!(treatment.storage, Storage::Recompute(_)))
    }

    /// Why a second call of a function might not be the same as the first.
    fn obstacle(&mut self, module: &Module, id: FunctionId, sweep: Sweep) -> Option<&'static str> {
        let effects = self.effects.of(module, self.derivatives, id);
        match effects.writes || effects.convergent {
            true => Some("it may have effects"),
            false => (effects.reads && sweep.changes_memory).then_some("the memory that it reads may have changed"),
        }
    }

    /// The function that stands for `id` so that the reverse sweep runs it again, if that is asked for and safe.
    fn repeatable(&mut self, module: &mut Module, id: FunctionId, sweep: Sweep) -> Option<FunctionId> {
        let Storage::Recompute(stand_in) = self.derivatives.functions.get(&id)?.storage else { return None };
        if let Some(obstacle) = self.obstacle(module, id, sweep) {
            let message = format!("`{}` is not computed again, since {obstacle}", module.functions[id].name);
            self.warn(codes::NOT_RECOMPUTED, module.functions[id].span, message, "remove `[PreferRecompute]`");
            return None;
        }
        self.derive(module, self.derivatives.functions[&stand_in?].backward?);
        stand_in
    }

    /// The function to call in a derivative, in place of `id`.
    fn callee(&mut self, module: &mut Module, mut id: FunctionId, sweep: Sweep) -> FunctionId {
        let (derivatives, direction) = (self.derivatives, sweep.direction);
        if let Some(substitute) = derivatives.functions.get(&id).and_then(|treatment| treatment.substitute) {
            id = if derivatives.functions[&id].custom(direction).is_some() { id } else { substitute };
        }
        let treatment = derivatives.functions.get(&id);
        if treatment
            .is_some_and(|treatment| treatment.custom(direction).is_some() || !treatment.has_differentiable_body)
            || derivatives.wide_types.packers.contains_key(&id)
        {
            return id;
        }
        if let Some(&copy) = self.copies.get(&(id, sweep)) {
            return copy;
        }
        if self.depth == MAX_CALL_DEPTH {
            let message = format!("a derivative is past the limit of {MAX_CALL_DEPTH} nested calls");
            self.diagnostics.error(Code::LIMIT, module.functions[id].span, message);
            return id;
        }
        self.copies.insert((id, sweep), id);
        self.depth += 1;
        self.derive(module, id);
        let copy = module.functions.push(module.functions[id].clone());
        module.functions[copy].inlining = Inlining::Always;
        // What a request leaves unpaired is never seeded, but a derivative of that derivative may vary it.
        constants::mark(module, derivatives, copy, treatment.filter(|treatment| treatment.storage != Storage::Root));
        if !derivatives.requests.contains_key(&id) {
            widen::widen(module, derivatives, copy);
        }
        self.flatten(module, copy, treatment, sweep);
        if direction == Direction::Backward
            && treatment.is_some_and(|treatment| treatment.storage == Storage::Checkpoint)
        {
            storage::mark_checkpoints(module, copy);
        }
        self.depth -= 1;
        self.copies.insert((id, sweep), copy);
        copy
    }

    fn flatten(&mut self, module: &mut Module, id: FunctionId, treatment: Option<&Treatment>, sweep: Sweep) {
        let may_repeat =
            sweep.direction == Direction::Backward && treatment.is_none_or(|it| it.storage != Storage::Root);
        for inst in module.functions[id].walk().collect::<Vec<_>>() {
            let function = &module.functions[id];
            let span = function.insts[inst].span;
            let callee = match function.insts[inst].op {
                Op::Math(op) => self
                    .derivatives
                    .expansions
                    .get(&(op, module.type_of(function, function.operands(inst)[0])))
                    .copied(),
                op => op.callee(),
            };
            let Some(callee) = callee else { continue };
            let name = &module.functions[callee].name;
            if self.copies.get(&(callee, sweep)) == Some(&callee) && self.depth > 0 {
                self.diagnostics.error(codes::RECURSION, span, format!("this call of `{name}` is recursive"));
            }
            if let Some(treatment) =
                self.derivatives.functions.get(&callee).filter(|_| sweep.direction == Direction::Forward)
                && treatment.backward.is_some()
                && treatment.forward.or(treatment.substitute).is_none()
                && !treatment.has_differentiable_body
            {
                let message = format!("`{name}` has only a backward derivative, so its forward one is zero");
                self.warn(
                    codes::ONLY_BACKWARD,
                    span.or(module.functions[callee].span),
                    message,
                    "give it a `[ForwardDerivative(..)]`",
                );
            }
            let stand_in = may_repeat.then(|| self.repeatable(module, callee, sweep)).flatten();
            module.functions[id].insts[inst].op =
                Op::Call(stand_in.unwrap_or_else(|| self.callee(module, callee, sweep)));
        }
        if !self.diagnostics.has_errors() {
            self.simplifier.simplify(module, id);
            self.simplifier.is_within_limits(module, id, self.diagnostics);
        }
    }
}
