//! Execution modes, as the layout qualifiers of a stage's input and output.

use verlan_base::Stage;
use verlan_ir::module::ModeOperand;
use verlan_ir::{EntryPoint, Type};

use super::Writer;
use crate::expr::joined;

impl Writer<'_> {
    pub(super) fn stage_layout(&mut self, entry: &EntryPoint) -> String {
        self.span = entry.span;
        match entry.stage {
            Stage::Mesh | Stage::Amplification => self.enable("GL_EXT_mesh_shader"),
            stage if stage.is_ray_tracing() => self.enable("GL_EXT_ray_tracing"),
            _ => {}
        }
        let (mut inputs, mut outputs, mut text) = (Vec::new(), Vec::new(), String::new());
        for mode in &entry.modes {
            let number = match mode.operands.first() {
                Some(&ModeOperand::Literal(number)) => number,
                _ => 0,
            };
            match (mode.name, entry.stage) {
                ("LocalSize" | "LocalSizeId", _) => {
                    inputs.extend(
                        mode.operands.iter().zip(["x", "y", "z"]).map(|(&size, axis)| self.local_size(axis, size)),
                    );
                }
                ("Invocations", _) => inputs.push(format!("invocations = {number}")),
                ("OutputVertices", Stage::Hull) => outputs.push(format!("vertices = {number}")),
                ("OutputVertices", Stage::Geometry | Stage::Mesh) => outputs.push(format!("max_vertices = {number}")),
                ("OutputPrimitivesEXT", _) => outputs.push(format!("max_primitives = {number}")),
                ("DepthGreater" | "DepthLess" | "DepthUnchanged", _) => {
                    text = format!("layout(depth_{}) out float gl_FragDepth;\n", mode.name[5..].to_ascii_lowercase());
                }
                ("OriginUpperLeft" | "DepthReplacing" | "StencilRefReplacingEXT" | "OutputVertices", _) => {}
                // GLSL describes the tessellator only in the domain shader.
                (_, Stage::Hull) => {}
                (name, _) => match plain_mode(name) {
                    Some((is_output, qualifier, extension)) => {
                        self.dialect.extensions.extend(extension);
                        if is_output { &mut outputs } else { &mut inputs }.push(qualifier.into());
                    }
                    None => _ = self.inexpressible(format!("the execution mode `{name}`"), Type::VOID),
                },
            }
        }
        for (items, direction) in [(inputs, "in"), (outputs, "out")] {
            if !items.is_empty() {
                text.push_str(&format!("layout({}) {direction};\n", joined(items)));
            }
        }
        if text.is_empty() { text } else { text + "\n" }
    }

    fn local_size(&mut self, axis: &str, size: ModeOperand) -> String {
        let global = match size {
            ModeOperand::Literal(count) => return format!("local_size_{axis} = {count}"),
            ModeOperand::Specialized(global) => &self.module.globals[global],
        };
        let default =
            global.initial.and_then(|initial| self.module.as_number(initial.into())).map_or(1, |it| it.to_int());
        let id = crate::resources::decoration!(global, SpecializationId);
        match id {
            Some(id) => format!("local_size_{axis} = {default}, local_size_{axis}_id = {id}"),
            None => {
                self.inexpressible("a workgroup size that is derived from specialization constants", Type::VOID).text
            }
        }
    }
}

/// For a mode with no operand: whether it is of the output, its qualifier, and the extension that it needs.
fn plain_mode(name: &str) -> Option<(bool, &'static str, Option<&'static str>)> {
    const DERIVATIVES: Option<&str> = Some("GL_NV_compute_shader_derivatives");
    const INTERLOCK: Option<&str> = Some("GL_ARB_fragment_shader_interlock");
    Some(match name {
        "EarlyFragmentTests" => (false, "early_fragment_tests", None),
        "PostDepthCoverage" => (false, "post_depth_coverage", Some("GL_EXT_post_depth_coverage")),
        "DerivativeGroupQuadsKHR" | "DerivativeGroupQuadsNV" => (false, "derivative_group_quadsNV", DERIVATIVES),
        "DerivativeGroupLinearKHR" | "DerivativeGroupLinearNV" => (false, "derivative_group_linearNV", DERIVATIVES),
        "PixelInterlockOrderedEXT" => (false, "pixel_interlock_ordered", INTERLOCK),
        "InputPoints" => (false, "points", None),
        "InputLines" => (false, "lines", None),
        "InputLinesAdjacency" => (false, "lines_adjacency", None),
        "Triangles" => (false, "triangles", None),
        "InputTrianglesAdjacency" => (false, "triangles_adjacency", None),
        "Quads" => (false, "quads", None),
        "Isolines" => (false, "isolines", None),
        "SpacingEqual" => (false, "equal_spacing", None),
        "SpacingFractionalEven" => (false, "fractional_even_spacing", None),
        "SpacingFractionalOdd" => (false, "fractional_odd_spacing", None),
        "VertexOrderCw" => (false, "cw", None),
        "VertexOrderCcw" => (false, "ccw", None),
        "PointMode" => (false, "point_mode", None),
        "OutputPoints" => (true, "points", None),
        "OutputLineStrip" => (true, "line_strip", None),
        "OutputTriangleStrip" => (true, "triangle_strip", None),
        "OutputLinesEXT" => (true, "lines", None),
        "OutputTrianglesEXT" => (true, "triangles", None),
        _ => return None,
    })
}
