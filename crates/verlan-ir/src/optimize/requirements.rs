//! What has to be known at compile time, and the errors where it is not.

use verlan_base::{Diagnostic, Diagnostics};

use super::unroll::MAX_UNROLLED_ITERATIONS;
use crate::asm::AsmOperandKind;
use crate::function::Hint;
use crate::{ConstantKind, ControlId, Function, Inst, Module, Op, RegionId, codes};

/// Whether this instruction of a simplified function is an error unless inlining or unrolling tells more.
pub(super) fn is_unmet(module: &Module, function: &Function, inst: Inst) -> bool {
    match function.insts[inst].op {
        Op::RequireConstant | Op::StaticAssert => true,
        Op::Control(control) => function.controls[control].hint == Hint::ForceUnroll,
        Op::Asm(block) => module.asm_blocks[block].insts.iter().flat_map(|asm| &asm.operands).any(|operand| {
            matches!(operand.kind, AsmOperandKind::ValueAsLiteral(at) if function.operands(inst)[at as usize].as_inst().is_some())
        }),
        _ => false,
    }
}

/// Collects the `[unroll]` loops that hold an unmet requirement. Tells whether the region holds one.
pub(super) fn find_needed_loops(
    module: &Module,
    function: &Function,
    region: RegionId,
    loops: &mut Vec<ControlId>,
) -> bool {
    let mut is_found = false;
    for &inst in &function.regions[region].insts {
        is_found |= is_unmet(module, function, inst);
        let Op::Control(id) = function.insts[inst].op else { continue };
        for &inner in &function.controls[id].regions {
            if find_needed_loops(module, function, inner, loops) {
                is_found = true;
                loops.extend((function.controls[id].hint == Hint::Unroll).then_some(id));
            }
        }
    }
    is_found
}

pub(super) fn report_unmet(module: &Module, function: &Function, diagnostics: &Diagnostics) {
    let mut reported = rustc_hash::FxHashSet::default();
    for inst in function.walk().filter(|&inst| is_unmet(module, function, inst)) {
        let span = function.insts[inst].span;
        if !reported.insert(span) {
            continue;
        }
        diagnostics.report(match function.insts[inst].op {
            Op::StaticAssert => Diagnostic::error(codes::STATIC_ASSERTION, span, assertion_message(module, function, inst)),
            Op::Control(_) => Diagnostic::error(codes::CANNOT_UNROLL, span, "this loop cannot be unrolled").help(format!(
                "`[ForceUnroll]` needs a loop that is known to end within {MAX_UNROLLED_ITERATIONS} iterations; `[unroll]` is only a hint"
            )),
            _ => Diagnostic::error(codes::NOT_CONSTANT, span, "this needs an argument that is a compile-time constant")
                .help("texel offsets and `constexpr` arguments must be constant after inlining and unrolling `[unroll]` loops"),
        });
    }
}

fn assertion_message(module: &Module, function: &Function, inst: Inst) -> String {
    let operands = function.operands(inst);
    match operands.get(1).and_then(|text| text.as_constant()).map(|text| module.constants.kind(text)) {
        _ if module.as_number(operands[0]).is_none() => "the condition of this static assertion is not constant".into(),
        Some(ConstantKind::String(text)) => format!("static assertion failed: {text}"),
        _ => "static assertion failed".into(),
    }
}
