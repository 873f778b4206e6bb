//! What inline SPIR-V does besides computing its result, so that passes can drop and share it like other code.

use spirv::{GlslStd450Op as Glsl, Op};
use verlan_ir::Effects;
use verlan_ir::asm::{AsmInst, AsmOperandKind};

use super::classes::Class;
use crate::grammar::{GLSL_SET, Kind};
use crate::stages::takes_derivatives;

const PURE: Effects = Effects { reads: false, writes: false, convergent: false };
const READS: Effects = Effects { reads: true, ..PURE };
const WRITES: Effects = Effects { writes: true, ..READS };
const CONVERGENT: Effects = Effects { convergent: true, ..PURE };

/// The effects of resolved instructions. A block that only declares things is there for that alone, so it is kept.
pub fn effects_of(insts: &[AsmInst], has_result: bool) -> Effects {
    let start = if has_result { PURE } else { WRITES };
    insts.iter().map(of_instruction).fold(start, |all, one| Effects {
        reads: all.reads | one.reads,
        writes: all.writes | one.writes,
        convergent: all.convergent | one.convergent,
    })
}

fn of_instruction(inst: &AsmInst) -> Effects {
    use Op::*;
    let AsmOperandKind::Literal(opcode) = inst.opcode.kind else { return PURE };
    let Some(op) = Op::from_u32(opcode) else { return Effects::ALL };
    let within = |first: Op, last: Op| (first as u32..=last as u32).contains(&opcode);
    let name = Kind::Opcode.by_value(opcode).map_or("", |entry| entry.name());
    match Class::of(opcode) {
        Class::Code => {}
        Class::Mode | Class::Variable => return WRITES,
        Class::Terminator if !within(Branch, Switch) => return Effects::ALL,
        _ => return PURE,
    }
    match op {
        _ if takes_derivatives(op) => CONVERGENT,
        ExtInst => of_extended(inst),
        Load | ImageRead | ImageSparseRead | ArrayLength => READS,
        Store | CopyMemory | ImageWrite => WRITES,
        // A pointer that comes out of a block hides where it points, so such a block stays where it is.
        AccessChain | InBoundsAccessChain | PtrAccessChain | ImageTexelPointer => READS,
        Nop | Undef | Phi | LoopMerge | SelectionMerge | CopyLogical | ImageSparseTexelsResident => PURE,
        _ if within(VectorExtractDynamic, BitCount) || within(ImageSparseSampleImplicitLod, ImageSparseDrefGather) => {
            PURE
        }
        _ if within(SDot, SUDotAccSat) => PURE,
        // Which invocations take part can change with no change in control flow, as after a demotion.
        _ if name.starts_with("OpGroupNonUniform") => Effects { reads: true, ..CONVERGENT },
        _ if name.starts_with("OpRayQueryGet") => READS,
        _ if name.starts_with("OpAtomic") || name.starts_with("OpRayQuery") => WRITES,
        _ => Effects::ALL,
    }
}

fn of_extended(inst: &AsmInst) -> Effects {
    let kind = |index: usize| inst.operands.get(index).map(|operand| &operand.kind);
    let (Some(AsmOperandKind::InstructionSet(set)), Some(&AsmOperandKind::Literal(number))) = (kind(2), kind(3)) else {
        return Effects::ALL;
    };
    match Glsl::from_u32(number).filter(|_| **set == *GLSL_SET) {
        Some(Glsl::Modf | Glsl::Frexp) => WRITES,
        Some(Glsl::InterpolateAtCentroid | Glsl::InterpolateAtSample | Glsl::InterpolateAtOffset) => READS,
        Some(_) => PURE,
        None => Effects::ALL,
    }
}
