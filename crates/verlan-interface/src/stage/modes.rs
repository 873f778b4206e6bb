//! The execution modes that an entry point's attributes, parameters and outputs ask for.

use verlan_base::options::{Convention, DenormMode};
use verlan_base::{Attr, Diagnostics, Options, Stage};
use verlan_ir::module::{ExecutionMode, ModeOperand, ParamRole, StageParam};
use verlan_ir::{Annotation, AnnotationArg, EntryPoint, Module, TypeKind};

use super::ports::input_primitive;
use super::signature::{Leaves, scalar_count};
use crate::codes;

/// The words that an attribute accepts, each with its mode; an empty name is no mode.
type Choices = &'static [(&'static str, &'static str)];

const DOMAINS: Choices = &[("tri", "Triangles"), ("quad", "Quads"), ("isoline", "Isolines")];
const SPACINGS: Choices = &[
    ("integer", "SpacingEqual"),
    ("fractional_even", "SpacingFractionalEven"),
    ("fractional_odd", "SpacingFractionalOdd"),
];
const WINDINGS: Choices =
    &[("point", "PointMode"), ("line", ""), ("triangle_cw", "VertexOrderCw"), ("triangle_ccw", "VertexOrderCcw")];
const MESH_TOPOLOGIES: Choices =
    &[("point", "OutputPoints"), ("line", "OutputLinesEXT"), ("triangle", "OutputTrianglesEXT")];

const FRAGMENT_FLAGS: [(Attr, &str); 14] = [
    (Attr::EarlyDepthStencil, "EarlyFragmentTests"),
    (Attr::VkPostDepthCoverage, "PostDepthCoverage"),
    (Attr::VkEarlyAndLateTests, "EarlyAndLateFragmentTestsAMD"),
    (Attr::VkDepthUnchanged, "DepthUnchanged"),
    (Attr::VkStencilRefUnchangedFront, "StencilRefUnchangedFrontAMD"),
    (Attr::VkStencilRefGreaterEqualFront, "StencilRefGreaterFrontAMD"),
    (Attr::VkStencilRefLessEqualFront, "StencilRefLessFrontAMD"),
    (Attr::VkStencilRefUnchangedBack, "StencilRefUnchangedBackAMD"),
    (Attr::VkStencilRefGreaterEqualBack, "StencilRefGreaterBackAMD"),
    (Attr::VkStencilRefLessEqualBack, "StencilRefLessBackAMD"),
    (Attr::RequireFullQuads, "RequireFullQuadsKHR"),
    (Attr::WaveOpsIncludeHelperLanes, "MaximallyReconvergesKHR"),
    (Attr::WaveOpsIncludeHelperLanes, "RequireFullQuadsKHR"),
    (Attr::QuadDerivatives, "QuadDerivativesKHR"),
];

struct Modes<'a> {
    found: Vec<ExecutionMode>,
    module: &'a Module,
    entry: &'a EntryPoint,
    is_dxc: bool,
    diagnostics: &'a Diagnostics,
}

/// `globals` are the inputs and outputs that are declared outside the entry point.
pub fn of(
    module: &Module,
    entry: &EntryPoint,
    globals: &[StageParam],
    leaves: &Leaves,
    options: &Options,
    diagnostics: &Diagnostics,
) -> Vec<ExecutionMode> {
    let is_dxc = options.convention == Convention::Dxc;
    let mut modes = Modes { found: Vec::new(), module, entry, is_dxc, diagnostics };
    match entry.stage {
        Stage::Fragment => modes.fragment(leaves),
        Stage::Compute | Stage::Amplification => modes.workgroup(),
        Stage::Mesh => modes.mesh(),
        Stage::Geometry => modes.geometry(globals),
        Stage::Hull => {
            modes.choice(Attr::Domain, "domain", DOMAINS, false);
            modes.choice(Attr::Partitioning, "partitioning", SPACINGS, false);
            modes.choice(Attr::OutputTopology, "outputtopology", WINDINGS, false);
            modes.count(Attr::OutputControlPoints, "outputcontrolpoints", "OutputVertices", None);
        }
        Stage::Domain => {
            modes.choice(Attr::Domain, "domain", DOMAINS, is_dxc);
            if !is_dxc {
                modes.choice(Attr::Partitioning, "partitioning", SPACINGS, false);
                modes.choice(Attr::OutputTopology, "outputtopology", WINDINGS, false);
            }
        }
        _ => {}
    }
    if options.spirv.maximal_reconvergence || entry.annotations.has(Attr::MaximallyReconverges) {
        modes.add("MaximallyReconvergesKHR", &[]);
    }
    for (bits, mode) in [16, 32, 64].into_iter().zip(options.spirv.denorm_modes) {
        match mode {
            Some(DenormMode::Preserve) => modes.add("DenormPreserve", &[bits]),
            Some(DenormMode::FlushToZero) => modes.add("DenormFlushToZero", &[bits]),
            None => {}
        }
    }
    modes.found
}

impl<'a> Modes<'a> {
    fn add(&mut self, name: &'static str, operands: &[u32]) {
        let mode = ExecutionMode { name, operands: operands.iter().copied().map(ModeOperand::Literal).collect() };
        if !name.is_empty() && !self.found.contains(&mode) {
            self.found.push(mode);
        }
    }

    fn missing(&self, what: &str) {
        let message = format!("the {} shader `{}` needs {what}", self.entry.stage.name(), self.entry.name);
        self.diagnostics.error(codes::INCOMPLETE_ENTRY_POINT, self.entry.span, message);
    }

    fn attribute(&self, attr: Attr, name: &str, is_required: bool) -> Option<&'a Annotation> {
        let attribute = self.entry.annotations.find(attr);
        if attribute.is_none() && is_required {
            self.missing(&format!("`[{name}]`"));
        }
        attribute
    }

    fn choice(&mut self, attr: Attr, name: &str, choices: Choices, is_required: bool) {
        let Some(attribute) = self.attribute(attr, name, is_required) else { return };
        let word = attribute.text(0).unwrap_or_default();
        if let Some(&(_, mode)) = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(word)) {
            return self.add(mode, &[]);
        }
        let known: Vec<String> = choices.iter().map(|(known, _)| format!("\"{known}\"")).collect();
        let message = format!("`[{name}]` of a {} shader must be one of {}", self.entry.stage.name(), known.join(", "));
        self.diagnostics.error(codes::BAD_STAGE_ATTRIBUTE, attribute.span, message);
    }

    fn positive(&self, attribute: &Annotation, index: usize) -> u32 {
        let value = attribute.int(index).and_then(|value| u32::try_from(value).ok()).filter(|&value| value > 0);
        value.unwrap_or_else(|| {
            self.diagnostics.error(codes::BAD_STAGE_ATTRIBUTE, attribute.span, "this needs a positive 32-bit integer");
            1
        })
    }

    fn count(&mut self, attr: Attr, name: &str, mode: &'static str, default: Option<u32>) {
        let attribute = self.attribute(attr, name, default.is_none());
        let count = attribute.map(|attribute| self.positive(attribute, 0)).or(default);
        self.add(mode, &[count.unwrap_or(1)]);
    }

    fn fragment(&mut self, leaves: &Leaves) {
        self.add("OriginUpperLeft", &[]);
        for (attr, mode) in FRAGMENT_FLAGS {
            if self.entry.annotations.has(attr) {
                self.add(mode, &[]);
            }
        }
        for leaf in leaves.items() {
            match leaf.builtin() {
                Some("FragDepth") => self.add("DepthReplacing", &[]),
                Some("FragStencilRefEXT") => self.add("StencilRefReplacingEXT", &[]),
                _ => continue,
            }
            if leaf.has_semantic("SV_DEPTHGREATEREQUAL") {
                self.add("DepthGreater", &[]);
            } else if leaf.has_semantic("SV_DEPTHLESSEQUAL") {
                self.add("DepthLess", &[]);
            }
        }
    }

    fn workgroup(&mut self) {
        let attribute = self.attribute(Attr::NumThreads, "numthreads", self.is_dxc);
        let extent = |axis: usize| match attribute.and_then(|attribute| Some((attribute, attribute.args.get(axis)?))) {
            Some((_, &AnnotationArg::Global(constant))) => ModeOperand::Specialized(constant),
            Some((attribute, _)) => ModeOperand::Literal(self.positive(attribute, axis)),
            None => ModeOperand::Literal(1),
        };
        let operands: Vec<ModeOperand> = (0..3).map(extent).collect();
        let invocations = operands.iter().try_fold(1u32, |product, operand| match *operand {
            ModeOperand::Literal(extent) => product.checked_mul(extent),
            ModeOperand::Specialized(_) => Some(product),
        });
        if let (None, Some(attribute)) = (invocations, attribute) {
            self.diagnostics.error(
                codes::BAD_STAGE_ATTRIBUTE,
                attribute.span,
                "the number of invocations in this workgroup does not fit 32 bits",
            );
        }
        self.found.push(ExecutionMode { name: "LocalSize", operands });
        if self.entry.annotations.has(Attr::DerivativeGroupQuad) {
            self.add("DerivativeGroupQuadsKHR", &[]);
        } else if self.entry.annotations.has(Attr::DerivativeGroupLinear) {
            self.add("DerivativeGroupLinearKHR", &[]);
        }
    }

    fn geometry(&mut self, globals: &[StageParam]) {
        self.count(Attr::MaxVertexCount, "maxvertexcount", "OutputVertices", None);
        self.count(Attr::Instance, "instance", "Invocations", Some(1));
        let params = &self.entry.signature.params;
        match params.iter().chain(globals).find_map(|param| Some((param, input_primitive(self.module, param)?))) {
            Some((param, (mode, count))) => {
                self.add(mode, &[]);
                if self.module.types.part_count(param.ty) != Some(count) {
                    let message = format!("`{}` must be an array of {count}, one for each vertex", param.name);
                    // DXC does not check, and only vertices that are not there are unsafe to read.
                    let is_harmless = self.is_dxc && self.module.types.part_count(param.ty) > Some(count);
                    let report =
                        if is_harmless { verlan_base::Diagnostic::warning } else { verlan_base::Diagnostic::error };
                    self.diagnostics.report(report(codes::BAD_STAGE_PARAMETER, param.span, message));
                }
            }
            None if self.is_dxc => self.missing("an array of vertices marked `point`, `line`, `triangle` or the like"),
            None => self.add("Triangles", &[]),
        }
        let corners = params.iter().find_map(|param| match self.module.types[param.ty] {
            TypeKind::Stream { corners, .. } => Some(corners),
            _ => None,
        });
        match corners {
            Some(3) => self.add("OutputTriangleStrip", &[]),
            Some(2) => self.add("OutputLineStrip", &[]),
            Some(_) => self.add("OutputPoints", &[]),
            None if self.is_dxc => self.add("OutputPoints", &[]),
            None => self.missing("an output stream"),
        }
    }

    fn mesh(&mut self) {
        self.workgroup();
        self.choice(Attr::OutputTopology, "outputtopology", MESH_TOPOLOGIES, true);
        let array = |role| self.entry.signature.params.iter().find(|param| param.role == role);
        let length = |role| array(role).and_then(|param| self.module.types.part_count(param.ty));
        let (vertices, indices) = (length(ParamRole::MeshVertices), length(ParamRole::MeshIndices));
        let primitives = length(ParamRole::MeshPrimitives);
        if vertices.is_none() || indices.is_none() {
            self.missing("an `out vertices` and an `out indices` parameter");
        }
        if let Some(param) = array(ParamRole::MeshPrimitives).filter(|_| indices.is_some() && indices != primitives) {
            let message = format!("`{}` must be as long as the array of indices", param.name);
            self.diagnostics.error(codes::BAD_STAGE_PARAMETER, param.span, message);
        }
        let topology = MESH_TOPOLOGIES.iter().position(|&(_, mode)| self.found.iter().any(|found| found.name == mode));
        if let (Some(param), Some(count), Some(topology)) = (array(ParamRole::MeshIndices), indices, topology) {
            let corners = topology as u32 + 1;
            if scalar_count(self.module, param.ty) != count.saturating_mul(corners) {
                let message = format!("each element of `{}` must have {corners} indices for this topology", param.name);
                self.diagnostics.error(codes::BAD_STAGE_PARAMETER, param.span, message);
            }
        }
        self.add("OutputVertices", &[vertices.unwrap_or(1)]);
        self.add("OutputPrimitivesEXT", &[indices.or(primitives).unwrap_or(1)]);
    }
}

/// An extent that is a specialisation constant counts as its default.
pub fn workgroup_size(module: &Module, entry: &EntryPoint) -> Option<Vec<u64>> {
    let extent = |operand: &ModeOperand| match *operand {
        ModeOperand::Literal(extent) => extent.into(),
        ModeOperand::Specialized(constant) => {
            module.globals[constant].initial.and_then(|value| module.as_number(value.into())).map_or(0, |it| it.bits)
        }
    };
    Some(entry.modes.iter().find(|mode| mode.name == "LocalSize")?.operands.iter().map(extent).collect())
}
