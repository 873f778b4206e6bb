//! Facts about bound variables that several languages need.

use rustc_hash::FxHashSet;
use spirv::Op as Spv;
use verlan_base::options::Slot;
use verlan_ir::asm::AsmOperandKind;
use verlan_ir::module::{Decoration, ModeOperand};
use verlan_ir::{EntryPoint, Global, GlobalId, Module, Op};

use crate::dialect::Dialect;
use crate::place::root_of;
use crate::writer::Writer;

/// The payload of a global's first decoration of one variant.
macro_rules! decoration {
    ($global:expr, $variant:ident) => {
        $global.decorations.iter().find_map(|decoration| match decoration {
            verlan_ir::module::Decoration::$variant(payload) => Some(payload),
            _ => None,
        })
    };
}
pub(crate) use decoration;

pub fn builtin_name(global: &Global) -> Option<&str> {
    decoration!(global, Builtin).map(|name| &**name)
}

/// Each instruction of inline SPIR-V in reachable code, with the globals that its block is given.
pub fn for_each_instruction(module: &Module, mut visit: impl FnMut(Spv, &mut dyn Iterator<Item = GlobalId>)) {
    for function in module.reachable().into_iter().map(|id| &module.functions[id]) {
        for inst in function.walk() {
            let Op::Asm(block) = function.insts[inst].op else { continue };
            for instruction in &module.asm_blocks[block].insts {
                let AsmOperandKind::Literal(opcode) = instruction.opcode.kind else { continue };
                let roots = function.operands(inst).iter().map(|&value| root_of(function, value));
                if let Some(op) = Spv::from_u32(opcode) {
                    visit(op, &mut roots.filter_map(|root| module.as_global(root)));
                }
            }
        }
    }
}

impl<D: Dialect> Writer<'_, D> {
    /// Whether a texture is ever sampled with a depth to compare.
    pub fn is_compared(&mut self, texture: GlobalId) -> bool {
        let compared = self.compared.get_or_insert_with(|| {
            let mut compared = FxHashSet::default();
            for_each_instruction(self.module, |op, globals| {
                let dense = crate::asm::dense_form(op).unwrap_or(op);
                if matches!(
                    dense,
                    Spv::ImageSampleDrefImplicitLod | Spv::ImageSampleDrefExplicitLod | Spv::ImageDrefGather
                ) {
                    compared.extend(globals);
                }
            });
            compared
        });
        compared.contains(&texture)
    }

    /// Names the sampler of a combined texture, in a language that has none of those.
    pub fn split_sampler(&mut self, texture: GlobalId, name: &str) -> Option<(String, Slot)> {
        let slot = self.module.globals[texture].decorations.iter().find_map(|decoration| match *decoration {
            Decoration::SamplerBinding(slot) => Some(slot),
            _ => None,
        })?;
        let sampler = self.global_name(&format!("{name}_sampler"));
        self.samplers.insert(texture, sampler.clone());
        Some((sampler, slot))
    }

    /// The three extents of an entry point's workgroup.
    pub fn workgroup_size(&mut self, entry: &EntryPoint) -> Option<Vec<String>> {
        let mode = entry.modes.iter().find(|mode| mode.name.starts_with("LocalSize"))?;
        let extent = |&operand: &ModeOperand| match operand {
            ModeOperand::Literal(count) => count.to_string(),
            ModeOperand::Specialized(global) => self.global(global).text,
        };
        Some(mode.operands.iter().map(extent).collect())
    }

    /// What follows the declaration of a private variable or a specialisation constant.
    pub fn initializer(&mut self, global: GlobalId) -> String {
        let pointer = self.pointer_to(global);
        let is_constant = pointer.space == verlan_ir::Space::Specialization;
        let initial = self.initial(global).or_else(|| is_constant.then(|| D::zero(self, pointer.pointee)));
        initial.map(|value| format!(" = {value}")).unwrap_or_default()
    }
}

/// As GLSL names it.
pub fn format_name(format: u8) -> Option<String> {
    use spirv::ImageFormat;
    Some(match ImageFormat::from_u32(format.into())? {
        ImageFormat::Unknown => return None,
        ImageFormat::R11fG11fB10f => "r11f_g11f_b10f".into(),
        ImageFormat::Rgb10A2 => "rgb10_a2".into(),
        ImageFormat::Rgb10a2ui => "rgb10_a2ui".into(),
        other => format!("{other:?}").replace("Snorm", "_snorm").to_ascii_lowercase(),
    })
}
