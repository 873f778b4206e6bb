//! Checks the labels and branches of a block of inline SPIR-V.

use rustc_hash::FxHashMap;
use spirv::Op;
use verlan_ir::asm::{AsmInst, AsmOperandKind};

use super::classes::Class;
use super::resolve::{Outcome, fault, id_name, result_position};
use crate::codes;

/// Bits stand for the parts between labels. The first part has no label.
type Parts = u128;

fn op_of(inst: &AsmInst) -> Op {
    let AsmOperandKind::Literal(opcode) = inst.opcode.kind else { return Op::Nop };
    Op::from_u32(opcode).unwrap_or(Op::Nop)
}

fn is_branch(op: Op) -> bool {
    matches!(op, Op::Branch | Op::BranchConditional | Op::Switch)
}

pub fn check(insts: &[AsmInst]) -> Outcome<()> {
    let has_loop = insts.iter().any(|inst| op_of(inst) == Op::LoopMerge);
    for (index, inst) in insts.iter().enumerate() {
        let [before, after] = [index.wrapping_sub(1), index + 1].map(|at| insts.get(at).map_or(Op::Nop, op_of));
        let problem = match op_of(inst) {
            Op::SelectionMerge if !matches!(after, Op::BranchConditional | Op::Switch) => {
                "a conditional branch must follow this"
            }
            Op::LoopMerge if !matches!(after, Op::Branch | Op::BranchConditional) => "a branch must follow this",
            Op::BranchConditional | Op::Switch if before != Op::SelectionMerge && !has_loop => {
                "`OpSelectionMerge` must come before this"
            }
            op if is_branch(op) && after != Op::Label => "a label must follow this",
            Op::Phi if !matches!(before, Op::Label | Op::Phi) => "this must come directly after a label",
            _ => continue,
        };
        return fault(codes::BAD_SPIRV_OPERANDS, inst.opcode.span, problem);
    }
    let labels = insts.iter().filter(|inst| op_of(inst) == Op::Label).count();
    if (1..Parts::BITS as usize).contains(&labels) { check_paths(insts, labels + 1, has_loop) } else { Ok(()) }
}

/// Every id must be defined on all paths to its use, and a phi must name each part that leads to it.
fn check_paths(insts: &[AsmInst], count: usize, has_loop: bool) -> Outcome<()> {
    let parts = || {
        insts.iter().scan(0, |part, inst| {
            *part += usize::from(op_of(inst) == Op::Label);
            Some((*part, inst))
        })
    };
    let defined = |(part, inst)| Some((id_name(result_of(inst)?)?, (part, op_of(inst))));
    let homes: FxHashMap<&str, (usize, Op)> = parts().filter_map(defined).collect();
    let named = |inst: &AsmInst| -> Vec<(usize, Op)> {
        let operands = inst.operands.iter().enumerate().filter(|&(at, _)| Some(at) != result_position(inst));
        operands.filter_map(|(_, operand)| homes.get(id_name(operand)?).copied()).collect()
    };
    let labels = |inst| named(inst).into_iter().filter(|it| it.1 == Op::Label).map(|it| it.0);

    let (mut sources, mut falls_through) = (vec![0 as Parts; count], true);
    for (part, inst) in parts() {
        if op_of(inst) == Op::Label && falls_through {
            sources[part] |= 1 << (part - 1);
        }
        for target in labels(inst).filter(|_| is_branch(op_of(inst))) {
            if target <= part && !has_loop {
                return fault(codes::BAD_SPIRV_ID, inst.opcode.span, "only a loop can branch backwards");
            }
            sources[target] |= 1 << part;
        }
        falls_through = Class::of(op_of(inst) as u32) != Class::Terminator;
    }
    // Parts come after those that dominate them, so one pass that ignores backward branches finds them all.
    let mut dominators: Vec<Parts> = vec![1];
    for (part, sources) in sources.iter().enumerate().skip(1) {
        let earlier = (0..part).filter(|source| sources >> source & 1 == 1);
        dominators.push(earlier.fold(Parts::MAX, |all, source| all & dominators[source]) | 1 << part);
    }

    // A loop or a switch gives a selection other ways out.
    let has_breaks = has_loop || insts.iter().any(|inst| op_of(inst) == Op::Switch);
    for (header, inst) in parts().filter(|(_, inst)| op_of(inst) == Op::SelectionMerge && !has_breaks) {
        if labels(inst).any(|merge| !is_closed(header, merge, &sources, &dominators)) {
            return fault(codes::BAD_SPIRV_ID, inst.opcode.span, "every path from here must meet at this label");
        }
    }

    let is_out_of_reach =
        |(home, op): (usize, Op), part: usize| Class::of(op as u32) == Class::Code && dominators[part] >> home & 1 == 0;
    for (part, inst) in parts() {
        let problem = match op_of(inst) {
            Op::Phi
                if labels(inst).fold(0, |all, label| all | 1 << label) != sources[part]
                    || labels(inst).count() != sources[part].count_ones() as usize =>
            {
                "this must name each label that leads here, once"
            }
            op if op == Op::Phi || Class::of(op as u32).is_annotation() => continue,
            _ if named(inst).into_iter().any(|home| is_out_of_reach(home, part)) => {
                "an operand is not defined on every path to this instruction"
            }
            _ if result_of(inst).and_then(id_name) == Some("") && is_out_of_reach((part, op_of(inst)), count - 1) => {
                "`result` is not defined on every path through the block"
            }
            _ => continue,
        };
        return fault(codes::BAD_SPIRV_ID, inst.opcode.span, problem);
    }
    Ok(())
}

/// Whether a selection is entered only at its header, and left only for its merge.
fn is_closed(header: usize, merge: usize, sources: &[Parts], dominators: &[Parts]) -> bool {
    let is_reached = |part: usize| dominators[part] != Parts::MAX;
    let is_inside = |part: usize| dominators[part] >> header & 1 == 1 && dominators[part] >> merge & 1 == 0;
    (0..sources.len()).filter(|&target| target != header && target != merge).all(|target| {
        let mut earlier = (0..target).filter(|&source| sources[target] >> source & 1 == 1 && is_reached(source));
        earlier.all(|source| is_inside(source) == is_inside(target))
    })
}

fn result_of(inst: &AsmInst) -> Option<&verlan_ir::asm::AsmOperand> {
    inst.operands.get(result_position(inst)?)
}
