//! Which stages may use which instructions.

use spirv::{BuiltIn, ExecutionMode, Op};
use verlan_base::Stage;

use crate::reordering::reordering_stem;

/// A set of stages.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Stages(u32);

impl Stages {
    pub const NONE: Stages = Stages(0);
    pub const FRAGMENT: Stages = Stages::of(&[Stage::Fragment]);
    /// Those that run in workgroups.
    pub const COMPUTE: Stages = Stages::of(&[Stage::Compute, Stage::Mesh, Stage::Amplification]);
    /// Those that share a workgroup's barriers.
    pub const SYNCHRONISED: Stages = Stages(Self::COMPUTE.0 | Stages::of(&[Stage::Hull]).0);
    pub const DERIVATIVES: Stages = Stages(Self::COMPUTE.0 | Self::FRAGMENT.0);
    pub const RAY_TRACING: Stages = {
        use Stage::*;
        Stages::of(&[RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable])
    };

    pub const fn of(stages: &[Stage]) -> Stages {
        match stages {
            [] => Stages::NONE,
            [first, rest @ ..] => Stages(1 << *first as u32 | Stages::of(rest).0),
        }
    }

    pub fn contains(self, stage: Stage) -> bool {
        self.intersects(Stages::of(&[stage]))
    }

    pub fn is_within(self, other: Stages) -> bool {
        self.0 & !other.0 == 0
    }

    pub fn intersects(self, other: Stages) -> bool {
        self.0 & other.0 != 0
    }
}

/// Whether an instruction takes differences between neighbouring invocations.
pub fn takes_derivatives(op: Op) -> bool {
    use Op::*;
    (DPdx as u32..=FwidthCoarse as u32).contains(&(op as u32))
        || matches!(
            op,
            ImageSampleImplicitLod
                | ImageSampleDrefImplicitLod
                | ImageSampleProjImplicitLod
                | ImageSampleProjDrefImplicitLod
                | ImageSparseSampleImplicitLod
                | ImageSparseSampleDrefImplicitLod
                | ImageQueryLod
        )
}

/// The stages that can use an instruction, if not all can, and what to call it in an error.
pub fn restriction(op: Op) -> Option<(Stages, &'static str)> {
    use Stage::*;
    let (stages, what): (&[Stage], _) = match op {
        _ if takes_derivatives(op) => {
            return Some((Stages::DERIVATIVES, "an operation that takes derivatives, as sampling with no level does,"));
        }
        Op::Kill | Op::TerminateInvocation | Op::DemoteToHelperInvocation => (&[Fragment], "`discard`"),
        Op::IsHelperInvocationEXT => (&[Fragment], "a test for helper lanes"),
        Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT => (&[Fragment], "an invocation interlock"),
        Op::EmitVertex | Op::EndPrimitive | Op::EmitStreamVertex | Op::EndStreamPrimitive => {
            (&[Geometry], "an output stream")
        }
        Op::SetMeshOutputsEXT => (&[Mesh], "`SetMeshOutputCounts`"),
        Op::EmitMeshTasksEXT => (&[Amplification], "`DispatchMesh`"),
        Op::TraceRayKHR | Op::TraceNV | Op::TraceRayMotionNV => (&[RayGeneration, ClosestHit, Miss], "`TraceRay`"),
        Op::ExecuteCallableKHR | Op::ExecuteCallableNV => {
            (&[RayGeneration, ClosestHit, Miss, Callable], "`CallShader`")
        }
        Op::ReportIntersectionKHR => (&[Intersection], "`ReportHit`"),
        Op::IgnoreIntersectionKHR | Op::IgnoreIntersectionNV => (&[AnyHit], "`IgnoreHit`"),
        Op::TerminateRayKHR | Op::TerminateRayNV => (&[AnyHit], "`AcceptHitAndEndSearch`"),
        _ if let Some(name) = reordering_stem(op as u32) => match name.contains("Reorder") {
            true => (&[RayGeneration], "reordering threads"),
            false => (&[RayGeneration, ClosestHit, Miss], "a `HitObject`"),
        },
        _ => return None,
    };
    Some((Stages::of(stages), what))
}

/// The stages that have a built-in input, for those that a function can ask for and not all stages have.
pub fn builtin_restriction(builtin: u32) -> Option<Stages> {
    use BuiltIn::*;
    use Stage::*;
    let stages: &[Stage] = match BuiltIn::from_u32(builtin)? {
        LaunchIdKHR | LaunchSizeKHR => return Some(Stages::RAY_TRACING),
        NumSubgroups | SubgroupId | NumWorkgroups | WorkgroupId | LocalInvocationId | GlobalInvocationId
        | LocalInvocationIndex => return Some(Stages::COMPUTE),
        WorldRayOriginKHR | WorldRayDirectionKHR | RayTminKHR | RayTmaxKHR | IncomingRayFlagsKHR | CullMaskKHR
        | CurrentRayTimeNV => &[Intersection, AnyHit, ClosestHit, Miss],
        ObjectRayOriginKHR
        | ObjectRayDirectionKHR
        | ObjectToWorldKHR
        | WorldToObjectKHR
        | InstanceId
        | InstanceCustomIndexKHR
        | RayGeometryIndexKHR => &[Intersection, AnyHit, ClosestHit],
        HitKindKHR | HitTriangleVertexPositionsKHR => &[AnyHit, ClosestHit],
        PrimitiveId => &[Hull, Domain, Geometry, Fragment, Intersection, AnyHit, ClosestHit],
        FragCoord | FrontFacing | SampleId | SamplePosition | PointCoord | HelperInvocation => &[Fragment],
        VertexIndex | InstanceIndex | BaseVertex | BaseInstance => &[Vertex],
        _ => return None,
    };
    Some(Stages::of(stages))
}

pub fn has_mode(stage: Stage, mode: ExecutionMode) -> bool {
    use ExecutionMode::*;
    use Stage::*;
    let stages: &[Stage] = match mode {
        OriginUpperLeft
        | EarlyFragmentTests
        | DepthReplacing
        | DepthGreater
        | DepthLess
        | DepthUnchanged
        | PostDepthCoverage
        | StencilRefReplacingEXT
        | EarlyAndLateFragmentTestsAMD
        | PixelInterlockOrderedEXT
        | PixelInterlockUnorderedEXT
        | SampleInterlockOrderedEXT
        | SampleInterlockUnorderedEXT
        | RequireFullQuadsKHR => &[Fragment],
        QuadDerivativesKHR => &[Fragment, Compute],
        LocalSize | LocalSizeId | DerivativeGroupQuadsKHR | DerivativeGroupLinearKHR => {
            return Stages::COMPUTE.contains(stage);
        }
        SpacingEqual
        | SpacingFractionalEven
        | SpacingFractionalOdd
        | VertexOrderCw
        | VertexOrderCcw
        | PointMode
        | Quads
        | Isolines => &[Hull, Domain],
        Invocations
        | InputPoints
        | InputLines
        | InputLinesAdjacency
        | InputTrianglesAdjacency
        | OutputLineStrip
        | OutputTriangleStrip => &[Geometry],
        Triangles | OutputVertices | OutputPoints => &[Hull, Domain, Geometry, Mesh],
        // Vulkan has neither.
        OriginLowerLeft | PixelCenterInteger => &[],
        _ => return true,
    };
    stages.contains(&stage)
}
