//! What callers need to know of a simplified function, and whether to inline it.

use verlan_base::Attr;

use super::{Context, requirements};
use crate::function::Inlining;
use crate::{Function, FunctionId, Inst, Module, Op, RegionId, Space};

/// A function this small is no larger than the calls of it would be.
const SMALL_FUNCTION: usize = 10;
/// Inlining copies a function even if it has one caller, so a long chain of them needs a limit.
const MAX_SOLE_CALLEE: usize = 1000;
/// The limit for a function that is worth inlining because of what it is passed.
const MAX_FAVOURED_FUNCTION: usize = 200;
/// A parameter of more scalars and vectors than this is costly to copy.
const LARGE_PARAMETER: u32 = 32;
/// Constructs nested more deeply than this are not made deeper by choice.
const MAX_INLINED_DEPTH: usize = 32;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Summary {
    pub size: usize,
    /// Of its most deeply nested construct.
    pub depth: usize,
    /// A call must happen even if its result is unused.
    pub writes: bool,
    /// No valid module can call it.
    pub must_inline: bool,
    /// It is not to be inlined by choice.
    is_kept: bool,
    is_from_user: bool,
    /// Its inline SPIR-V takes a parameter, which may have to be constant.
    passes_parameter_to_asm: bool,
    has_large_parameter: bool,
}

impl Context {
    pub(super) fn summarize(&mut self, module: &Module, function: &Function) -> Summary {
        let mut summary = Summary {
            must_inline: matches!(function.inlining, Inlining::Always | Inlining::Early)
                || self.facts.of(&module.types, function.result).is_opaque,
            is_kept: function.inlining == Inlining::Never || function.annotations.has(Attr::VkExtDecorate),
            is_from_user: function.span.is_user(),
            ..Summary::default()
        };
        for &param in function.params() {
            let ty = function.insts[param].ty;
            let variable = module.types.as_pointer(ty).filter(|pointer| pointer.space == Space::Function);
            let facts = self.facts.of(&module.types, variable.map_or(ty, |pointer| pointer.pointee));
            summary.must_inline |= facts.is_opaque;
            summary.has_large_parameter |= facts.size > LARGE_PARAMETER;
        }
        self.add_region(module, function, function.body, 0, &mut summary);
        summary
    }

    fn add_region(
        &mut self,
        module: &Module,
        function: &Function,
        region: RegionId,
        depth: usize,
        summary: &mut Summary,
    ) {
        summary.depth = summary.depth.max(depth);
        summary.size += function.regions[region].insts.len();
        for &inst in &function.regions[region].insts {
            let operands = function.operands(inst);
            let op = function.insts[inst].op;
            summary.must_inline |= matches!(op, Op::InStage(_))
                || requirements::is_unmet(module, function, inst)
                || self.uses_opaque_variable(module, function, inst);
            summary.writes |= match op {
                Op::Control(control) => {
                    for &inner in &function.controls[control].regions {
                        self.add_region(module, function, inner, depth + 1, summary);
                    }
                    function.is_waiting_loop(control)
                }
                Op::Store => !matches!(function.definition(function.root_of(operands[0])), Some((Op::Local, _))),
                Op::Call(callee) => self.writes(callee),
                _ => !op.is_terminator() && module.effects(function, inst).writes,
            };
            if let Op::Asm(_) = op {
                let is_integer = |inst: Inst| {
                    module.types.scalar_of(function.insts[inst].ty).is_some_and(|scalar| !scalar.is_float())
                };
                let mut inputs = operands.iter().filter_map(|operand| operand.as_inst());
                summary.passes_parameter_to_asm |=
                    inputs.any(|input| function.params().contains(&input) && is_integer(input));
            }
        }
    }

    /// A `static` variable that holds a resource has to become a local one of the entry point.
    fn uses_opaque_variable(&mut self, module: &Module, function: &Function, inst: Inst) -> bool {
        let Some(global) = function.operands(inst).first().and_then(|&first| module.as_global(first)) else {
            return false;
        };
        let pointer = module.types.as_pointer(module.globals[global].pointer);
        pointer.is_some_and(|pointer| {
            pointer.space == Space::Private && self.facts.of(&module.types, pointer.pointee).has_resource
        })
    }

    pub(super) fn writes(&self, function: FunctionId) -> bool {
        self.summaries[function].is_none_or(|summary| summary.writes)
    }

    pub(super) fn should_inline(&self, caller: FunctionId, callee: FunctionId) -> bool {
        let Some(summary) = self.summaries[callee].filter(|_| self.is_expanding) else { return false };
        if summary.must_inline || summary.is_kept || summary.depth > MAX_INLINED_DEPTH {
            return summary.must_inline;
        }
        let limit = match self.call_counts[callee] {
            _ if !self.is_optimizing => {
                if summary.passes_parameter_to_asm {
                    SMALL_FUNCTION
                } else {
                    0
                }
            }
            _ if self.is_for_reading && summary.is_from_user && !self.wrapped.contains(&callee) => SMALL_FUNCTION,
            1 if self.call_counts[caller] == 0 => usize::MAX,
            1 => MAX_SOLE_CALLEE,
            _ if summary.has_large_parameter => MAX_FAVOURED_FUNCTION,
            _ => SMALL_FUNCTION,
        };
        summary.size <= limit
    }
}
