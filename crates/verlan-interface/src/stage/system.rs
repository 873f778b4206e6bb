//! System values, and the SPIR-V built-ins behind them.

use verlan_base::{Scalar, Stage};

use super::signature::{Rate, Side};

#[derive(Clone, Copy, Debug)]
pub struct SystemValue {
    pub builtin: &'static str,
    pub form: Form,
    /// Where it is the built-in.
    places: Places,
    /// Where it is an ordinary varying, which carries the value towards the stage that needs it.
    carried: Places,
}

/// The type of a built-in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Vector(Scalar, u8),
    Array(Scalar, u32),
    /// One array of floats holds all the values of its name.
    Distances,
}

/// A set of places in the pipeline.
type Places = u32;

const VERTEX_IN: Places = 1;
const VERTEX_OUT: Places = 1 << 1;
const HULL_IN: Places = 1 << 2;
const HULL_POINT_IN: Places = 1 << 3;
const HULL_POINT_OUT: Places = 1 << 4;
const PATCH_OUT: Places = 1 << 5;
const DOMAIN_IN: Places = 1 << 6;
const DOMAIN_POINT_IN: Places = 1 << 7;
const DOMAIN_OUT: Places = 1 << 8;
const GEOMETRY_IN: Places = 1 << 9;
const GEOMETRY_VERTEX_IN: Places = 1 << 10;
const GEOMETRY_OUT: Places = 1 << 11;
const FRAGMENT_IN: Places = 1 << 12;
const FRAGMENT_OUT: Places = 1 << 13;
const COMPUTE_IN: Places = 1 << 14;
const MESH_IN: Places = 1 << 15;
const MESH_VERTEX_OUT: Places = 1 << 16;
const MESH_PRIMITIVE_OUT: Places = 1 << 17;
const RAY_IN: Places = 1 << 18;

const CONTROL_POINTS: Places = HULL_POINT_IN | HULL_POINT_OUT | DOMAIN_POINT_IN | GEOMETRY_VERTEX_IN;
const LAST_VERTEX_OUT: Places = VERTEX_OUT | DOMAIN_OUT | GEOMETRY_OUT;
const PER_VERTEX: Places = LAST_VERTEX_OUT | CONTROL_POINTS | MESH_VERTEX_OUT;
const BEFORE_RASTER: Places = VERTEX_IN | PATCH_OUT | DOMAIN_IN;
const WORKGROUP_IN: Places = COMPUTE_IN | MESH_IN;
const GRAPHICS_IN: Places = VERTEX_IN | HULL_IN | DOMAIN_IN | GEOMETRY_IN | FRAGMENT_IN | MESH_IN;
const PRIMITIVE_IN: Places = HULL_IN | DOMAIN_IN | GEOMETRY_IN | FRAGMENT_IN | RAY_IN;
const PRIMITIVE: Places = PRIMITIVE_IN | GEOMETRY_OUT | MESH_PRIMITIVE_OUT;
const LAYERED: Places = LAST_VERTEX_OUT | FRAGMENT_IN | MESH_PRIMITIVE_OUT;
const RATE_OUT: Places = VERTEX_OUT | GEOMETRY_OUT | MESH_PRIMITIVE_OUT;

const BOOL: Form = Form::Vector(Scalar::Bool, 1);
const UINT: Form = Form::Vector(Scalar::U32, 1);
const UINT3: Form = Form::Vector(Scalar::U32, 3);

const fn floats(count: u8) -> Form {
    Form::Vector(Scalar::F32, count)
}

const fn row(
    semantic: &'static str,
    builtin: &'static str,
    form: Form,
    places: Places,
    carried: Places,
) -> (&'static str, SystemValue) {
    (semantic, SystemValue { builtin, form, places, carried })
}

/// Semantics are without their `SV_`. A built-in that has none is reached through `[[vk::builtin]]`.
const TABLE: &[(&str, SystemValue)] = &[
    row("Position", "Position", floats(4), PER_VERTEX, BEFORE_RASTER),
    row("Position", "FragCoord", floats(4), FRAGMENT_IN, 0),
    row("PointSize", "PointSize", floats(1), PER_VERTEX, 0),
    row("ClipDistance", "ClipDistance", Form::Distances, PER_VERTEX | FRAGMENT_IN, BEFORE_RASTER),
    row("CullDistance", "CullDistance", Form::Distances, PER_VERTEX | FRAGMENT_IN, BEFORE_RASTER),
    row("VertexID", "VertexIndex", UINT, VERTEX_IN, 0),
    row("InstanceID", "InstanceIndex", UINT, VERTEX_IN, PER_VERTEX | FRAGMENT_IN),
    row("VulkanVertexID", "VertexIndex", UINT, VERTEX_IN, 0),
    row("VulkanInstanceID", "InstanceIndex", UINT, VERTEX_IN, 0),
    row("StartVertexLocation", "BaseVertex", UINT, VERTEX_IN, 0),
    row("StartInstanceLocation", "BaseInstance", UINT, VERTEX_IN, 0),
    row("DrawIndex", "DrawIndex", UINT, VERTEX_IN | MESH_IN, 0),
    row("DeviceIndex", "DeviceIndex", UINT, GRAPHICS_IN | COMPUTE_IN | RAY_IN, 0),
    row("ViewID", "ViewIndex", UINT, GRAPHICS_IN, 0),
    row("PrimitiveID", "PrimitiveId", UINT, PRIMITIVE, 0),
    row("RenderTargetArrayIndex", "Layer", UINT, LAYERED, BEFORE_RASTER | CONTROL_POINTS),
    row("ViewportArrayIndex", "ViewportIndex", UINT, LAYERED, BEFORE_RASTER | CONTROL_POINTS),
    row("ShadingRate", "PrimitiveShadingRateKHR", UINT, RATE_OUT, CONTROL_POINTS | DOMAIN_OUT),
    row("ShadingRate", "ShadingRateKHR", UINT, FRAGMENT_IN, 0),
    row("CullPrimitive", "CullPrimitiveEXT", BOOL, MESH_PRIMITIVE_OUT, 0),
    row("OutputControlPointID", "InvocationId", UINT, HULL_IN, 0),
    row("GSInstanceID", "InvocationId", UINT, GEOMETRY_IN, 0),
    row("DomainLocation", "TessCoord", floats(3), DOMAIN_IN, 0),
    row("TessFactor", "TessLevelOuter", Form::Array(Scalar::F32, 4), PATCH_OUT | DOMAIN_IN, 0),
    row("InsideTessFactor", "TessLevelInner", Form::Array(Scalar::F32, 2), PATCH_OUT | DOMAIN_IN, 0),
    row("IsFrontFace", "FrontFacing", BOOL, FRAGMENT_IN, GEOMETRY_OUT),
    row("SampleIndex", "SampleId", UINT, FRAGMENT_IN, 0),
    row("VulkanSamplePosition", "SamplePosition", floats(2), FRAGMENT_IN, 0),
    row("PointCoord", "PointCoord", floats(2), FRAGMENT_IN, 0),
    row("Barycentrics", "BaryCoordKHR", floats(3), FRAGMENT_IN, 0),
    row("Coverage", "SampleMask", Form::Array(Scalar::U32, 1), FRAGMENT_IN | FRAGMENT_OUT, 0),
    row("InnerCoverage", "FullyCoveredEXT", BOOL, FRAGMENT_IN, 0),
    row("FragSize", "FragSizeEXT", Form::Vector(Scalar::U32, 2), FRAGMENT_IN, 0),
    row("FragInvocationCount", "FragInvocationCountEXT", UINT, FRAGMENT_IN, 0),
    row("Depth", "FragDepth", floats(1), FRAGMENT_OUT, 0),
    row("DepthGreaterEqual", "FragDepth", floats(1), FRAGMENT_OUT, 0),
    row("DepthLessEqual", "FragDepth", floats(1), FRAGMENT_OUT, 0),
    row("StencilRef", "FragStencilRefEXT", UINT, FRAGMENT_OUT, 0),
    row("DispatchThreadID", "GlobalInvocationId", UINT3, WORKGROUP_IN, 0),
    row("GroupID", "WorkgroupId", UINT3, WORKGROUP_IN, 0),
    row("GroupThreadID", "LocalInvocationId", UINT3, WORKGROUP_IN, 0),
    row("GroupIndex", "LocalInvocationIndex", UINT, WORKGROUP_IN, 0),
    row("", "HelperInvocation", BOOL, FRAGMENT_IN, 0),
    row("", "ViewportMaskNV", Form::Array(Scalar::U32, 1), LAST_VERTEX_OUT | MESH_PRIMITIVE_OUT, 0),
];

/// What a name means at one place.
pub enum Meaning {
    Builtin(SystemValue),
    Ordinary,
    Misplaced,
    Unknown,
}

/// One place in the pipeline.
#[derive(Clone, Copy)]
pub struct Place(Places);

impl Place {
    pub fn new(stage: Stage, side: Side, rate: Rate) -> Place {
        let is_arrayed = rate.count().is_some();
        Place(match (stage, side) {
            (Stage::Vertex, Side::Input) => VERTEX_IN,
            (Stage::Vertex, Side::Output) => VERTEX_OUT,
            (Stage::Hull, Side::Input) if is_arrayed => HULL_POINT_IN,
            (Stage::Hull, Side::Input) => HULL_IN,
            (Stage::Hull, Side::Output) if is_arrayed => HULL_POINT_OUT,
            (Stage::Hull, Side::Output) => PATCH_OUT,
            (Stage::Domain, Side::Input) if is_arrayed => DOMAIN_POINT_IN,
            (Stage::Domain, Side::Input) => DOMAIN_IN,
            (Stage::Domain, Side::Output) => DOMAIN_OUT,
            (Stage::Geometry, Side::Input) if is_arrayed => GEOMETRY_VERTEX_IN,
            (Stage::Geometry, Side::Input) => GEOMETRY_IN,
            (Stage::Geometry, Side::Output) => GEOMETRY_OUT,
            (Stage::Fragment, Side::Input) => FRAGMENT_IN,
            (Stage::Fragment, Side::Output) => FRAGMENT_OUT,
            (Stage::Compute, Side::Input) => COMPUTE_IN,
            (Stage::Mesh | Stage::Amplification, Side::Input) => MESH_IN,
            (Stage::Mesh, Side::Output) if matches!(rate, Rate::Primitives(_)) => MESH_PRIMITIVE_OUT,
            (Stage::Mesh, Side::Output) if is_arrayed => MESH_VERTEX_OUT,
            (_, Side::Input) => RAY_IN,
            (_, Side::Output) => 0,
        })
    }

    /// Whether values with the user's own semantics can be here.
    pub fn has_locations(self) -> bool {
        self.0 & (PER_VERTEX | BEFORE_RASTER | FRAGMENT_IN | FRAGMENT_OUT | MESH_PRIMITIVE_OUT) != 0
    }

    /// `name` is a semantic in upper case, without its index.
    pub fn semantic(self, name: &str) -> Meaning {
        match name.strip_prefix("SV_") {
            None => Meaning::Ordinary,
            Some("TARGET") if self.0 == FRAGMENT_OUT => Meaning::Ordinary,
            Some("TARGET") => Meaning::Misplaced,
            Some(name) => self.find(|(semantic, _)| !name.is_empty() && semantic.eq_ignore_ascii_case(name)),
        }
    }

    pub fn builtin(self, name: &str) -> Meaning {
        self.find(|(_, value)| value.builtin == name)
    }

    fn find(self, matches: impl Fn(&(&str, SystemValue)) -> bool) -> Meaning {
        let mut meaning = Meaning::Unknown;
        for (_, value) in TABLE.iter().filter(|row| matches(row)) {
            if value.places & self.0 != 0 {
                return Meaning::Builtin(*value);
            } else if value.carried & self.0 != 0 {
                return Meaning::Ordinary;
            }
            meaning = Meaning::Misplaced;
        }
        meaning
    }
}

impl SystemValue {
    /// The vertices of a mesh shader's primitives.
    pub fn mesh_indices(corners: u8) -> SystemValue {
        let builtin = match corners {
            1 => "PrimitivePointIndicesEXT",
            2 => "PrimitiveLineIndicesEXT",
            _ => "PrimitiveTriangleIndicesEXT",
        };
        SystemValue { builtin, form: Form::Vector(Scalar::U32, corners), places: MESH_PRIMITIVE_OUT, carried: 0 }
    }
}
