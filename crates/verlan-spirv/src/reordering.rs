//! Shader execution reordering has two extensions with one design. The library uses the EXT one; this gives NVIDIA's.

use spirv::Op;
use verlan_base::Options;
use verlan_ir::Module;
use verlan_ir::asm::AsmOperandKind;

use crate::codes;
use crate::emitter::Emitter;
use crate::grammar::Kind;

/// Slang's name for the capability.
const CAPABILITY: &str = "spvShaderInvocationReorderNV";

/// The name without its vendor, if this is one of these instructions from that vendor.
fn stem(opcode: u32, vendor: &str) -> Option<&'static str> {
    if opcode < Op::HitObjectRecordHitMotionNV as u32 {
        return None;
    }
    let name = Kind::Opcode.by_value(opcode)?.name();
    name.strip_suffix(vendor).filter(|stem| stem.contains("HitObject") || stem.starts_with("OpReorderThread"))
}

/// The name without its vendor, if this is one of these instructions.
pub fn reordering_stem(opcode: u32) -> Option<&'static str> {
    stem(opcode, "EXT").or_else(|| stem(opcode, "NV"))
}

/// Whether NVIDIA's is asked for, or the module has one of its instructions.
pub fn uses_nv_reordering(module: &Module, options: &Options) -> bool {
    let mut insts = module.asm_blocks.items().iter().flat_map(|block| &block.insts);
    options.capabilities.iter().any(|name| name == CAPABILITY)
        || insts.any(|inst| matches!(inst.opcode.kind, AsmOperandKind::Literal(it) if stem(it, "NV").is_some()))
}

impl Emitter<'_> {
    /// The opcode to write for the one that the source gives.
    pub fn reordering_opcode(&mut self, opcode: u32) -> u32 {
        let Some(stem) = Some(opcode).filter(|_| self.uses_nv_reordering).and_then(|it| stem(it, "EXT")) else {
            return opcode;
        };
        let replacement = Kind::Opcode.by_name(&format!("{stem}NV")).map_or(opcode, |entry| entry.value);
        if replacement == opcode {
            let message = "only SPV_EXT_shader_invocation_reorder has this, and the module uses NVIDIA's extension";
            self.error(codes::NOT_REPRESENTABLE, message);
        }
        replacement
    }
}
