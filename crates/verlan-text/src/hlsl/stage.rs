//! Entry points, which keep the signature that the source gives them.

use verlan_base::{Attr, Stage};
use verlan_ir::module::{ParamRole, StageParam, WholeSignature};
use verlan_ir::{AnnotationArg, Annotations, EntryPoint, GlobalId, Inst, Op, Space, Type, TypeKind, Value};

use super::{Hlsl, Writer};
use crate::dialect::{Dialect, Types};
use crate::expr::{Expr, joined, quoted};

const MODIFIERS: [(Attr, &str); 10] = [
    (Attr::NoInterpolation, "nointerpolation "),
    (Attr::NoPerspective, "noperspective "),
    (Attr::Centroid, "centroid "),
    (Attr::Sample, "sample "),
    (Attr::Precise, "precise "),
    (Attr::Point, "point "),
    (Attr::Line, "line "),
    (Attr::Triangle, "triangle "),
    (Attr::LineAdj, "lineadj "),
    (Attr::TriangleAdj, "triangleadj "),
];

const ATTRIBUTES: [(Attr, &str); 9] = [
    (Attr::Domain, "domain"),
    (Attr::Partitioning, "partitioning"),
    (Attr::OutputTopology, "outputtopology"),
    (Attr::OutputControlPoints, "outputcontrolpoints"),
    (Attr::MaxTessFactor, "maxtessfactor"),
    (Attr::MaxVertexCount, "maxvertexcount"),
    (Attr::Instance, "instance"),
    (Attr::EarlyDepthStencil, "earlydepthstencil"),
    (Attr::WaveSize, "WaveSize"),
];

/// The system values that only Vulkan has.
const FOREIGN_SEMANTICS: [&str; 6] = [
    "SV_DRAWINDEX",
    "SV_DEVICEINDEX",
    "SV_POINTCOORD",
    "SV_VULKANSAMPLEPOSITION",
    "SV_FRAGSIZE",
    "SV_FRAGINVOCATIONCOUNT",
];

impl Writer<'_> {
    pub(super) fn is_stage_variable(&self, global: GlobalId) -> bool {
        let mut signatures = self.module.entry_points.iter().flat_map(|entry| &entry.whole);
        signatures.any(|whole| whole.result == Some(global) || whole.params.iter().any(|param| param.1 == global))
    }

    pub(super) fn write_entry(&mut self, entry: &EntryPoint, name: &str) {
        for whole in self.module.entry_points.iter().flat_map(|entry| &entry.whole) {
            for global in whole.params.iter().map(|param| param.1).chain(whole.result) {
                let pointer = self.pointer_to(global);
                if matches!(pointer.space, Space::Input | Space::Output | Space::Parameter) {
                    self.mark_stage_structs(pointer.pointee);
                }
            }
        }
        let mut attributes = String::new();
        if entry.stage.is_ray_tracing() || self.module.entry_points.len() > 1 {
            let stage = if entry.stage == Stage::Fragment { "pixel" } else { entry.stage.name() };
            attributes += &format!("[shader(\"{stage}\")]\n");
        }
        for (attr, spelling) in ATTRIBUTES {
            let Some(attribute) = entry.annotations.find(attr) else { continue };
            let arguments = joined(attribute.args.iter().filter_map(|argument| match argument {
                AnnotationArg::Int(number) => Some(number.to_string()),
                AnnotationArg::Float(number) => Some(format!("{number:?}")),
                AnnotationArg::Text(text) => Some(quoted(text)),
                _ => None,
            }));
            attributes +=
                &if arguments.is_empty() { format!("[{spelling}]\n") } else { format!("[{spelling}({arguments})]\n") };
        }
        if let Some(size) = self.workgroup_size(entry) {
            attributes += &format!("[numthreads({})]\n", joined(size));
        }
        if let Some(constants) = entry.whole.get(1) {
            let name = self.global_name(&format!("{name}_constants"));
            self.write_stage_function(constants, "", &name);
            attributes += &format!("[patchconstantfunc(\"{name}\")]\n");
        }
        self.write_stage_function(&entry.whole[0], &attributes, name);
    }

    fn mark_stage_structs(&mut self, ty: Type) {
        match self.module.types[self.module.types.innermost(ty)] {
            TypeKind::Stream { vertex, .. } => self.mark_stage_structs(vertex),
            TypeKind::Struct(id) if self.dialect.stage_structs.insert(id) => {
                self.module.types.structs[id].fields.iter().for_each(|field| self.mark_stage_structs(field.ty));
            }
            _ => {}
        }
    }

    fn write_stage_function(&mut self, whole: &WholeSignature, attributes: &str, name: &str) {
        let parameters: Vec<String> =
            whole.params.iter().map(|(param, global)| self.stage_parameter(param, *global)).collect();
        self.write_callees(whole.function);
        self.begin_function(whole.function);
        let result = whole.result.map(|global| self.global(global));
        let mut signature = Hlsl::signature(self, name, &parameters, result.as_ref().map_or(Type::VOID, |it| it.ty));
        if let Some(result) = result {
            let fallback = if self.stage == Stage::Fragment { "SV_Target" } else { "result" };
            signature = self.with_semantic(signature, &whole.annotations, result.ty, fallback);
            self.dialect.returned = whole.result.filter(|&global| self.is_only_set_last(global));
            if self.dialect.returned.is_none() {
                self.body.outputs = Some(self.variable(result.text, result.ty, None));
            }
        }
        self.end_function(&format!("{attributes}{signature}"));
    }

    /// Whether the current function names a global only to store to it just before its one return.
    fn is_only_set_last(&self, global: GlobalId) -> bool {
        let function = self.function();
        let names = |&inst: &Inst| function.operands(inst).iter().any(|&it| self.module.as_global(it) == Some(global));
        let [.., store, _] = function.regions[function.body].insts[..] else { return false };
        matches!(function.definition(store.into()), Some((Op::Store, &[_, value])) if !self.module.is_undefined(value))
            && function.walk().filter(names).eq([store])
            && function.walk().filter(|&inst| matches!(function.insts[inst].op, Op::Return | Op::Unreachable)).count()
                == 1
    }

    fn stage_parameter(&mut self, param: &StageParam, global: GlobalId) -> String {
        self.span = param.span;
        let (name, space) = (self.global(global).text, self.pointer_to(global).space);
        let declaration = match (param.role, self.module.types[param.ty]) {
            (ParamRole::InputPatch | ParamRole::OutputPatch, TypeKind::Array(point, length)) => {
                format!("{:?}<{}, {}> {name}", param.role, self.type_name(point), self.length(length))
            }
            _ => Hlsl::declaration(self, &name, param.ty),
        };
        let direction = match (param.role, self.module.types[param.ty]) {
            _ if space == Space::TaskPayload => "in payload ",
            (ParamRole::InOut, _) | (_, TypeKind::Stream { .. }) => "inout ",
            _ if matches!(space, Space::IncomingRayPayload | Space::IncomingCallableData) => "inout ",
            (ParamRole::Out, _) => "out ",
            (ParamRole::MeshVertices, _) => "out vertices ",
            (ParamRole::MeshIndices, _) => "out indices ",
            (ParamRole::MeshPrimitives, _) => "out primitives ",
            _ => "",
        };
        let passing = if direction.contains("out") { "inout " } else { "" };
        self.dialect.stage_variables.insert(global, format!("{passing}{declaration}"));
        let declaration = format!("{direction}{declaration}");
        if param.role == ParamRole::MeshIndices || !matches!(space, Space::Input | Space::Output) {
            return declaration;
        }
        let is_target = (self.stage, param.role) == (Stage::Fragment, ParamRole::Out);
        self.with_semantic(declaration, &param.annotations, param.ty, if is_target { "SV_Target" } else { &param.name })
    }

    /// Adds how a value passes between stages. Slang needs no semantic and HLSL does, so `fallback` may have to serve.
    pub(super) fn with_semantic(
        &mut self,
        declaration: String,
        annotations: &Annotations,
        ty: Type,
        fallback: &str,
    ) -> String {
        let mut text = String::new();
        for (attr, name) in [(Attr::VkLocation, "location"), (Attr::VkIndex, "index")] {
            text.extend(
                annotations.find(attr).and_then(|it| it.int(0)).map(|number| format!("[[vk::{name}({number})]] ")),
            );
        }
        text.extend(
            annotations
                .find(Attr::VkBuiltin)
                .and_then(|it| it.text(0))
                .map(|it| format!("[[vk::builtin({})]] ", quoted(it))),
        );
        text.extend(MODIFIERS.iter().filter(|(attr, _)| annotations.has(*attr)).map(|(_, word)| *word));
        text += &declaration;
        let semantic = match annotations.find(Attr::Semantic).and_then(|semantic| semantic.text(0)) {
            Some(semantic) => match &*semantic.to_ascii_uppercase() {
                "SV_VULKANVERTEXID" => "SV_VertexID".into(),
                "SV_VULKANINSTANCEID" => "SV_InstanceID".into(),
                "SV_POINTSIZE" => "PSIZE".into(),
                upper if FOREIGN_SEMANTICS.contains(&upper) => self.inexpressible(format!("`{semantic}`"), ty).text,
                _ => semantic.into(),
            },
            None if self.module.types.as_struct(self.module.types.innermost(ty)).is_some() => return text,
            None if fallback.starts_with("SV_") => fallback.into(),
            // A digit at the end would be an index.
            None => format!("{}_VALUE", fallback.to_ascii_uppercase()),
        };
        format!("{text} : {semantic}")
    }

    /// A patch is no array, so it is copied point by point.
    pub(super) fn load_patch(&mut self, pointer: Value) -> Option<Expr> {
        let global = self.module.as_global(pointer)?;
        self.dialect.stage_variables.get(&global).filter(|declaration| declaration.contains("Patch<"))?;
        let patch = self.global(global);
        let points = (0..self.module.types.part_count(patch.ty)?).map(|index| self.part(&patch, index));
        let points = points.collect::<Option<_>>()?;
        Some(self.construct(patch.ty, points))
    }
}
