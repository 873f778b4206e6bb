//! Inlining, SSA construction, folding, unrolling, and making the use of resources legal.
//!
//! Functions are simplified callees first, so a caller knows each callee's final size and needs. A walk can expose
//! more to do, such as a variable whose address went to a function that is now inlined, so it repeats a few times.

mod control;
mod globals;
mod memory;
mod names;
mod objects;
mod requirements;
mod resources;
mod simplify;
mod summary;
mod type_facts;
mod unroll;
mod variables;

use rustc_hash::FxHashSet;
use verlan_base::options::{DebugInfo, Optimization, Target};
use verlan_base::{Code, Diagnostic, Diagnostics, IdVec, Options, Stage};

use self::summary::Summary;
pub(crate) use self::type_facts::TypeFacts;
use self::variables::Plan;
use crate::{ControlId, FunctionId, GlobalId, Module, codes, dead_code, validate_after};

/// The most instructions that inlining and unrolling may give one function.
const MAX_INSTRUCTIONS: usize = 1 << 21;
/// The deepest nesting of constructs, after inlining. SPIR-V allows 1,023 levels.
const MAX_DEPTH: usize = 512;
const MAX_WALKS: usize = 16;
/// An `[unroll]` loop that would grow past this many instructions is left to the driver, unless a constant is needed.
const UNROLL_BUDGET: usize = 512;

/// Afterwards every resource is a chain from its global, and all that must be constant is.
pub fn optimize(module: &mut Module, options: &Options, diagnostics: &Diagnostics) {
    if !validate_after("connecting the stages", module, diagnostics) {
        return;
    }
    drop_called_roots(module);
    let order = module.reachable();
    let mut context = Context::new(module, options, true);
    if !context.count_calls(module, &order, diagnostics) {
        return;
    }
    let set_once = context.find_constant_globals(module, &order);
    for &id in &order {
        context.simplify(module, id);
        for _ in 0..MAX_WALKS {
            if set_once.is_empty() || !context.settle_globals(module, id, &set_once) {
                break;
            }
            context.simplify(module, id);
        }
        if !context.is_within_limits(module, id, diagnostics) {
            return;
        }
    }

    let order = module.reachable();
    let usage = globals::usage(module, &order);
    for &id in &order {
        let is_entry = module.entry_points.iter().any(|entry| entry.function == id);
        if is_entry && context.localize_globals(module, id, &usage) {
            context.simplify(module, id);
        }
        if let Some(recipes) = resources::encode(module, &mut context.facts, id, diagnostics) {
            context.simplify(module, id);
            resources::decode(module, &mut context.facts, id, &recipes);
            context.simplify(module, id);
        }
        if objects::merge_copies(module, id) {
            context.simplify(module, id);
        }
        requirements::report_unmet(module, &module.functions[id], diagnostics);
        if !diagnostics.has_errors() {
            resources::report_illegal(module, &module.functions[id], diagnostics);
        }
    }
    validate_after("optimising", module, diagnostics);
}

/// Folds and removes dead code in these functions, callees first, with no inlining or unrolling.
pub(crate) fn clean_up(module: &mut Module, options: &Options, functions: &[FunctionId]) {
    let mut context = Context::new(module, options, false);
    functions.iter().for_each(|&id| context.simplify(module, id));
}

/// Once an entry point calls its prologue and its patch constant function, they are callees like any other.
fn drop_called_roots(module: &mut Module) {
    for index in 0..module.entry_points.len() {
        let entry = &module.entry_points[index];
        if entry.prologue.is_some() || entry.patch_constants.is_some() {
            let called = module.reachable_from(&[entry.function]);
            let entry = &mut module.entry_points[index];
            entry.prologue.take_if(|function| called.contains(function));
            entry.patch_constants.take_if(|(function, _)| called.contains(function));
        }
    }
}

/// What is known of the whole module while its functions are simplified.
pub(crate) struct Context {
    facts: TypeFacts,
    summaries: IdVec<FunctionId, Option<Summary>>,
    call_counts: IdVec<FunctionId, u32>,
    /// Private variables that always hold their `initial` value.
    constant_globals: FxHashSet<GlobalId>,
    /// Whether to inline and unroll at all.
    is_expanding: bool,
    is_optimizing: bool,
    /// Values keep the names of the variables that held them.
    names_values: bool,
    /// The output is source text that people read, so it keeps their functions and loops.
    is_for_reading: bool,
    /// The functions that entry points call themselves.
    wrapped: FxHashSet<FunctionId>,
    /// Marks are kept, and a function keeps its one `Return`.
    is_for_derivatives: bool,
    unroll_budget: usize,
    /// The loops of the current function that are unrolled whatever their size.
    needed_loops: Vec<ControlId>,
    has_unrolled: bool,
}

impl Context {
    fn new(module: &Module, options: &Options, is_expanding: bool) -> Context {
        let is_optimizing = options.optimization != Optimization::None;
        let is_for_reading = options.target != Target::Spirv;
        let unroll_budget = match is_optimizing && !is_for_reading {
            // Each element is a variable of its own, so every index has to be constant.
            _ if options.bindings.flatten_resource_arrays => usize::MAX,
            true => UNROLL_BUDGET,
            false => 0,
        };
        Context {
            facts: TypeFacts::default(),
            summaries: IdVec::filled(None, module.functions.len()),
            call_counts: IdVec::filled(0, module.functions.len()),
            constant_globals: FxHashSet::default(),
            is_expanding,
            is_optimizing,
            names_values: is_for_reading || options.debug_info >= DebugInfo::Variables,
            is_for_reading,
            wrapped: FxHashSet::default(),
            is_for_derivatives: false,
            unroll_budget,
            needed_loops: Vec::new(),
            has_unrolled: false,
        }
    }

    /// Inlines each function that it has simplified, and no other.
    pub fn for_derivatives(module: &Module, options: &Options) -> Context {
        Context { is_for_derivatives: true, ..Context::new(module, options, true) }
    }

    /// Notes that a function has changed since it was simplified.
    pub fn forget(&mut self, id: FunctionId) {
        self.summaries[id] = None;
    }

    /// Tells whether there is no recursion.
    fn count_calls(&mut self, module: &Module, order: &[FunctionId], diagnostics: &Diagnostics) -> bool {
        let mut is_earlier = IdVec::<FunctionId, _>::filled(false, module.functions.len());
        for &id in order {
            let function = &module.functions[id];
            for inst in function.walk() {
                let Some(callee) = function.insts[inst].op.callee() else { continue };
                if !is_earlier[callee] {
                    let message = format!("this call of `{}` is recursive", module.functions[callee].name);
                    let error = Diagnostic::error(codes::RECURSION, function.insts[inst].span, message);
                    diagnostics.report(error.help("shaders have no call stack; use a loop"));
                    return false;
                }
                self.call_counts[callee] += 1;
                if self.is_for_reading && module.entry_points.iter().any(|entry| entry.function == id) {
                    self.wrapped.insert(callee);
                }
            }
            is_earlier[id] = true;
        }
        true
    }

    pub fn simplify(&mut self, module: &mut Module, id: FunctionId) {
        self.summaries.items_mut().resize(module.functions.len(), None);
        let mut functions = std::mem::take(&mut module.functions);
        let mut again = true;
        for walk in 0..MAX_WALKS {
            let plan = Plan::new(module, &mut self.facts, &functions[id]);
            self.needed_loops.clear();
            if self.is_expanding && walk > 0 && !functions[id].controls.is_empty() {
                requirements::find_needed_loops(module, &functions[id], functions[id].body, &mut self.needed_loops);
            }
            let may_unroll = !self.needed_loops.is_empty() && (walk == 1 || self.has_unrolled);
            if !again && !plan.is_useful && !may_unroll {
                break;
            }
            self.has_unrolled = false;
            (functions[id], again) = simplify::simplify(module, self, &functions, id, &plan);
            dead_code::sweep(module, &mut functions[id], &|callee| self.writes(callee));
        }
        self.summaries[id] = Some(self.summarize(module, &functions[id]));
        module.functions = functions;
    }

    pub fn is_within_limits(&self, module: &Module, id: FunctionId, diagnostics: &Diagnostics) -> bool {
        let function = &module.functions[id];
        let is_left = |inst| {
            function.insts[inst]
                .op
                .callee()
                .is_some_and(|callee| self.summaries[callee].is_some_and(|summary| summary.must_inline))
        };
        let excess = match self.summaries[id] {
            Some(summary) if summary.depth > MAX_DEPTH => format!("{MAX_DEPTH} levels of nested control flow"),
            Some(summary) if summary.size > MAX_INSTRUCTIONS / 2 || function.walk().any(is_left) => {
                format!("{} instructions", MAX_INSTRUCTIONS / 2)
            }
            _ => return true,
        };
        let message = format!("after inlining and unrolling, `{}` is past the limit of {excess}", function.name);
        diagnostics.error(Code::LIMIT, function.span, message);
        false
    }

    /// The stage that a function runs in, if it can only be one.
    fn stage_of(&self, module: &Module, function: FunctionId) -> Option<Stage> {
        let entries = &module.entry_points;
        let sole = entries.first().filter(|first| entries.iter().all(|entry| entry.stage == first.stage));
        sole.or_else(|| entries.iter().find(|entry| entry.function == function)).map(|entry| entry.stage)
    }
}
