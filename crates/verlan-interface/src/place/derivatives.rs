//! A stage with workgroups can take derivatives only if a mode says how its invocations form quads.

use spirv::Op as Opcode;
use verlan_base::options::{Convention, Target};
use verlan_base::{Diagnostic, Diagnostics, Options};
use verlan_ir::module::ExecutionMode;
use verlan_ir::{FunctionId, Module};

use super::contains;
use crate::stage::workgroup_size;
use crate::{asm, codes};

const QUADS: &str = "DerivativeGroupQuadsKHR";
const LINEAR: &str = "DerivativeGroupLinearKHR";

const DERIVATIVES: [Opcode; 16] = [
    Opcode::DPdx,
    Opcode::DPdy,
    Opcode::Fwidth,
    Opcode::DPdxFine,
    Opcode::DPdyFine,
    Opcode::FwidthFine,
    Opcode::DPdxCoarse,
    Opcode::DPdyCoarse,
    Opcode::FwidthCoarse,
    Opcode::ImageQueryLod,
    Opcode::ImageSampleImplicitLod,
    Opcode::ImageSampleDrefImplicitLod,
    Opcode::ImageSampleProjImplicitLod,
    Opcode::ImageSampleProjDrefImplicitLod,
    Opcode::ImageSparseSampleImplicitLod,
    Opcode::ImageSparseSampleDrefImplicitLod,
];

pub fn add_modes(module: &mut Module, options: &Options, diagnostics: &Diagnostics) {
    for index in 0..module.entry_points.len() {
        let entry = &module.entry_points[index];
        let Some(&[x, y, z]) = workgroup_size(module, entry).as_deref() else { continue };
        let fits = |mode| match mode {
            QUADS => x % 2 == 0 && y % 2 == 0,
            _ => x.wrapping_mul(y).wrapping_mul(z) % 4 == 0,
        };
        let asked = entry.modes.iter().map(|mode| mode.name).find(|&name| name == QUADS || name == LINEAR);
        let is_dxc = options.convention == Convention::Dxc;
        let mode = match asked {
            Some(mode) => mode,
            None if !takes_derivatives(module, entry.function) => continue,
            None if !fits(QUADS) && (is_dxc || fits(LINEAR)) => LINEAR,
            None => QUADS,
        };
        if !fits(mode) {
            let need = if mode == QUADS { "an even width and height" } else { "a multiple of four invocations" };
            let message = format!("derivatives need a workgroup with {need}, and this one is {x} by {y} by {z}");
            let report = if is_dxc || asked.is_some() || options.target == Target::Spirv {
                Diagnostic::error
            } else {
                Diagnostic::warning
            };
            diagnostics.report(report(codes::BAD_STAGE_ATTRIBUTE, entry.span, message));
        }
        if asked.is_none() {
            module.entry_points[index].modes.push(ExecutionMode { name: mode, operands: Vec::new() });
        }
    }
}

fn takes_derivatives(module: &Module, entry: FunctionId) -> bool {
    let is_derivative = |op| asm::has_any(module, op, &DERIVATIVES);
    module.reachable_from(&[entry]).into_iter().any(|function| contains(module, function, is_derivative))
}
