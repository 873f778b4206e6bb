//! Built-in variables.

use verlan_base::Scalar::{self, Bool, F32, I32, U32};
use verlan_base::Stage;
use verlan_ir::module::Decoration;
use verlan_ir::{Global, GlobalId, Op, Space, Type, TypeKind, Value};

use super::Writer;
use crate::expr::Expr;
use crate::resources::builtin_name;

const SUBGROUP: &str = "GL_KHR_shader_subgroup_basic";
const BALLOT: &str = "GL_KHR_shader_subgroup_ballot";
const BARYCENTRIC: &str = "GL_EXT_fragment_shader_barycentric";
pub const POSITION_FETCH: &str = "GL_EXT_ray_tracing_position_fetch";
const SHADING_RATE: &str = "GL_EXT_fragment_shading_rate";

impl Writer<'_> {
    /// Redeclares a built-in where GLSL needs that. `None` if the global is not one.
    pub(super) fn declare_builtin(&mut self, global: &Global, ty: Type) -> Option<Expr> {
        let name = builtin_name(global)?;
        let is_output = self.module.types.as_pointer(global.pointer)?.space == Space::Output;
        let variable = self.builtin(name, is_output);
        if global.decorations.contains(&Decoration::Invariant) && is_output && self.vertex_array(name, true).is_none() {
            self.declare(format!("invariant {variable};"));
        }
        if let (Some(count), "ClipDistance" | "CullDistance") = (self.module.types.part_count(ty), name)
            && self.vertex_array(name, is_output).is_none()
        {
            self.declare(format!("{} float {variable}[{count}];", if is_output { "out" } else { "in" }));
        }
        if self.stage == Stage::Mesh && matches!(name, "ClipDistance" | "CullDistance") {
            let count = self.module.types.part_count(self.part_type(ty, 0)).unwrap_or(1);
            self.dialect.mesh_distances += &format!("    float {variable}[{count}];\n");
        }
        Some(variable)
    }

    /// What a pointer into a built-in reaches, with GLSL's type for it, or for its elements if it is an array.
    pub(super) fn builtin_place(&mut self, pointer: Value) -> Option<Expr> {
        let function = self.function();
        let root = function.root_of(pointer);
        let global = self.module.as_global(root)?;
        let name = builtin_name(&self.module.globals[global])?;
        let mut place = self.global(global);

        let (mut steps, mut step) = (Vec::new(), pointer);
        while let Some((Op::Element, &[parent, index])) = function.definition(step) {
            steps.push((self.pointer_type(parent).pointee, index));
            step = parent;
        }
        if let Some(array) = self.vertex_array(name, self.pointer_type(root).space == Space::Output) {
            let Some((_, vertex)) = steps.pop() else {
                return Some(self.inexpressible("a whole array of built-ins, one for each vertex", place.ty));
            };
            place = Expr::atom(array, place.ty)
                .index(self.own_vertex(vertex).unwrap_or_else(|| self.index(vertex)), place.ty)
                .member(&place.text, place.ty);
        }
        while let Some((whole, index)) = steps.pop() {
            let is_array = matches!(self.module.types[whole], TypeKind::Array(..));
            place = place.index(self.index(index), if is_array { place.ty } else { self.part_type(place.ty, 0) });
        }
        Some(place)
    }

    /// A hull shader may write only its own control point, and must say so in these very words.
    pub(super) fn own_vertex(&self, mut index: Value) -> Option<Expr> {
        let function = self.function();
        while let Some((Op::Convert | Op::Bitcast, &[source])) = function.definition(index) {
            index = source;
        }
        let (Op::Load, &[pointer]) = function.definition(index)? else { return None };
        let name = builtin_name(&self.module.globals[self.module.as_global(pointer)?])?;
        (self.stage == Stage::Hull && name == "InvocationId").then(|| Expr::atom("gl_InvocationID", Type::I32))
    }

    /// Whether a global is an array in the IR and has no such type in GLSL.
    pub(super) fn is_copied_by_vertex(&self, global: GlobalId) -> bool {
        match builtin_name(&self.module.globals[global]) {
            Some(name) => self.vertex_array(name, self.pointer_to(global).space == Space::Output).is_some(),
            None => self.stage != Stage::Geometry && self.is_per_vertex_input(global),
        }
    }

    pub(super) fn load_vertices(&mut self, global: GlobalId, ty: Type) -> Expr {
        let (variable, element) = (self.global(global), self.part_type(ty, 0));
        let is_output = self.pointer_to(global).space == Space::Output;
        let count = self.module.types.part_count(ty).unwrap_or(0);
        let blocks = builtin_name(&self.module.globals[global]).and_then(|name| self.vertex_array(name, is_output));
        let load = |vertex| match blocks {
            Some(blocks) => self.coerce(Expr::postfix(format!("{blocks}[{vertex}].{variable}"), variable.ty), element),
            None => variable.index(vertex, element),
        };
        let vertices = (0..count).map(load).collect();
        self.construct(ty, vertices)
    }

    /// The array of blocks that holds a built-in for each vertex or primitive, in the stages that have one.
    fn vertex_array(&self, name: &str, is_output: bool) -> Option<&'static str> {
        let is_per_vertex = matches!(name, "Position" | "PointSize" | "ClipDistance" | "CullDistance");
        match (self.stage, is_output) {
            (Stage::Hull | Stage::Domain | Stage::Geometry, false) if is_per_vertex => Some("gl_in"),
            (Stage::Hull, true) if is_per_vertex => Some("gl_out"),
            (Stage::Mesh, true) if is_per_vertex => Some("gl_MeshVerticesEXT"),
            (Stage::Mesh, true) if !name.ends_with("IndicesEXT") => Some("gl_MeshPrimitivesEXT"),
            _ => None,
        }
    }

    /// By its SPIR-V name. An array has the type of its elements.
    pub(super) fn builtin(&mut self, name: &str, is_output: bool) -> Expr {
        let before_geometry = matches!(self.stage, Stage::Vertex | Stage::Domain);
        let (glsl, scalar, count, extension): (&str, Scalar, u8, &'static str) = match name {
            "Position" | "FragCoord" => (name, F32, 4, ""),
            "PointSize" | "ClipDistance" | "CullDistance" | "FragDepth" | "TessLevelOuter" | "TessLevelInner" => {
                (name, F32, 1, "")
            }
            "PointCoord" | "SamplePosition" => (name, F32, 2, ""),
            "TessCoord" => (name, F32, 3, ""),
            "FrontFacing" | "HelperInvocation" => (name, Bool, 1, ""),
            "VertexIndex" | "InstanceIndex" | "BaseVertex" | "BaseInstance" => (name, I32, 1, ""),
            "Layer" | "ViewportIndex" => {
                (name, I32, 1, if before_geometry { "GL_ARB_shader_viewport_layer_array" } else { "" })
            }
            "DrawIndex" => ("DrawID", I32, 1, ""),
            "PrimitiveId" if self.stage == Stage::Geometry && !is_output => ("PrimitiveIDIn", I32, 1, ""),
            "PrimitiveId" => ("PrimitiveID", I32, 1, ""),
            "InstanceId" => ("InstanceID", I32, 1, ""),
            "InvocationId" => ("InvocationID", I32, 1, ""),
            "PatchVertices" => ("PatchVerticesIn", I32, 1, ""),
            "SampleId" => ("SampleID", I32, 1, ""),
            "SampleMask" => (if is_output { name } else { "SampleMaskIn" }, I32, 1, ""),
            "ViewIndex" => (name, I32, 1, "GL_EXT_multiview"),
            "DeviceIndex" => (name, I32, 1, "GL_EXT_device_group"),
            "FragStencilRefEXT" => ("FragStencilRefARB", I32, 1, "GL_ARB_shader_stencil_export"),
            "FullyCoveredEXT" => ("FragFullyCoveredNV", Bool, 1, "GL_NV_conservative_raster_underestimation"),
            "BaryCoordKHR" => ("BaryCoordEXT", F32, 3, BARYCENTRIC),
            "BaryCoordNoPerspKHR" => ("BaryCoordNoPerspEXT", F32, 3, BARYCENTRIC),
            "ShadingRateKHR" => ("ShadingRateEXT", I32, 1, SHADING_RATE),
            "PrimitiveShadingRateKHR" => ("PrimitiveShadingRateEXT", I32, 1, SHADING_RATE),
            "GlobalInvocationId" => ("GlobalInvocationID", U32, 3, ""),
            "LocalInvocationId" => ("LocalInvocationID", U32, 3, ""),
            "WorkgroupId" => ("WorkGroupID", U32, 3, ""),
            "NumWorkgroups" => ("NumWorkGroups", U32, 3, ""),
            "LocalInvocationIndex" | "PrimitivePointIndicesEXT" => (name, U32, 1, ""),
            "PrimitiveLineIndicesEXT" => (name, U32, 2, ""),
            "PrimitiveTriangleIndicesEXT" => (name, U32, 3, ""),
            "CullPrimitiveEXT" => (name, Bool, 1, ""),
            "SubgroupSize" | "NumSubgroups" => (name, U32, 1, SUBGROUP),
            "SubgroupId" => ("SubgroupID", U32, 1, SUBGROUP),
            "SubgroupLocalInvocationId" => ("SubgroupInvocationID", U32, 1, SUBGROUP),
            "SubgroupEqMask" | "SubgroupGeMask" | "SubgroupGtMask" | "SubgroupLeMask" | "SubgroupLtMask" => {
                (name, U32, 4, BALLOT)
            }
            "LaunchIdKHR" => ("LaunchIDEXT", U32, 3, ""),
            "RayGeometryIndexKHR" => ("GeometryIndexEXT", I32, 1, ""),
            "LaunchSizeKHR" => (name, U32, 3, ""),
            "InstanceCustomIndexKHR" => (name, I32, 1, ""),
            "IncomingRayFlagsKHR" | "HitKindKHR" => (name, U32, 1, ""),
            "HitTriangleVertexPositionsKHR" => (name, F32, 3, POSITION_FETCH),
            "RayTminKHR" | "RayTmaxKHR" => (name, F32, 1, ""),
            "WorldRayOriginKHR"
            | "WorldRayDirectionKHR"
            | "ObjectRayOriginKHR"
            | "ObjectRayDirectionKHR"
            | "ObjectToWorldKHR"
            | "WorldToObjectKHR" => (name, F32, 3, ""),
            _ => return self.inexpressible(format!("the built-in `{name}`"), Type::U32),
        };
        if !extension.is_empty() {
            self.enable(extension);
        }
        Expr::atom(format!("gl_{}", glsl.replace("KHR", "EXT")), self.vector(scalar, count))
    }
}
