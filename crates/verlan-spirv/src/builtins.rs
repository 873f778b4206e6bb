//! Checks the built-in variables that inline SPIR-V declares.

use spirv::BuiltIn;
use verlan_base::{Diagnostic, Scalar, Stage};
use verlan_ir::{Space, Type};

use crate::codes;
use crate::disassemble::enumerant;
use crate::emitter::Emitter;
use crate::globals::Variable;
use crate::grammar::Kind;
use crate::stages::{Stages, builtin_restriction};

impl Emitter<'_> {
    /// An entry point may have one input and one output for each built-in.
    pub fn check_repeated_builtins(&mut self, used: &[Variable]) {
        let mut seen = Vec::new();
        for (id, builtin, span) in self.builtin_variables.clone() {
            let Some(variable) = used.iter().find(|variable| variable.id == id) else { continue };
            if seen.contains(&(builtin, variable.class)) {
                let name = enumerant(Kind::BuiltIn, builtin);
                let message = format!("the entry point already has another variable for the built-in `{name}`");
                self.report(Diagnostic::error(codes::BAD_DECORATION, span, message));
            }
            seen.push((builtin, variable.class));
        }
    }

    /// Notes that the current function suits only the stages that have this built-in.
    pub fn restrict_to_builtin(&mut self, builtin: u32, is_input: bool) {
        let passing = BuiltIn::from_u32(builtin).and_then(stages_passing);
        let allowed = passing.map(|(inputs, outputs)| Stages::of(if is_input { inputs } else { outputs }));
        if let Some(allowed) = allowed.or(builtin_restriction(builtin).filter(|_| is_input)) {
            self.restrict(allowed, "this system value");
        }
    }

    pub fn check_written_builtin(&mut self, builtin: u32, ty: Type, space: Space) {
        let Some(known) = BuiltIn::from_u32(builtin) else { return };
        if matches!(known, BuiltIn::VertexId) {
            self.error(codes::BAD_DECORATION, "`VertexId` is OpenGL's; Vulkan has `VertexIndex`");
        }
        if space != Space::Input && builtin_restriction(builtin).is_some() && known != BuiltIn::PrimitiveId {
            self.error(codes::BAD_DECORATION, format!("`{known:?}` can only be an input"));
        }
        let Some((scalar, count)) = shape_of(known) else { return };
        let signless = |(scalar, count)| (if scalar == Scalar::I32 { Scalar::U32 } else { scalar }, count);
        if self.shape(self.module.types.innermost(ty)).map(signless) != Some((scalar, count)) {
            let count = if count > 1 { count.to_string() } else { String::new() };
            self.error(codes::BAD_DECORATION, format!("`{known:?}` holds `{}{count}`", scalar.name()));
        }
    }
}

/// The stages that can read a built-in, and those that can write it, if `builtin_restriction` does not say.
fn stages_passing(builtin: BuiltIn) -> Option<(&'static [Stage], &'static [Stage])> {
    use BuiltIn::*;
    use Stage::*;
    const BEFORE_RASTER: &[Stage] = &[Vertex, Hull, Domain, Geometry, Mesh];
    Some(match builtin {
        Position | PointSize => (&[Hull, Domain, Geometry], BEFORE_RASTER),
        ClipDistance | CullDistance => (&[Hull, Domain, Geometry, Fragment], BEFORE_RASTER),
        Layer | ViewportIndex => (&[Fragment], &[Vertex, Domain, Geometry, Mesh]),
        InvocationId => (&[Hull, Geometry], &[]),
        TessLevelOuter | TessLevelInner => (&[Domain], &[Hull]),
        TessCoord => (&[Domain], &[]),
        PatchVertices => (&[Hull, Domain], &[]),
        SampleMask => (&[Fragment], &[Fragment]),
        FragDepth | FragStencilRefEXT => (&[], &[Fragment]),
        FullyCoveredEXT
        | FragSizeEXT
        | FragInvocationCountEXT
        | ShadingRateKHR
        | BaryCoordKHR
        | BaryCoordNoPerspKHR => (&[Fragment], &[]),
        PrimitiveShadingRateKHR => (&[], &[Vertex, Geometry, Mesh]),
        DrawIndex => (&[Vertex, Amplification, Mesh], &[]),
        _ => return None,
    })
}

/// Under any arrays. Integers may have either sign.
fn shape_of(builtin: BuiltIn) -> Option<(Scalar, u8)> {
    use BuiltIn::*;
    Some(match builtin {
        Position | FragCoord => (Scalar::F32, 4),
        TessCoord
        | BaryCoordKHR
        | BaryCoordNoPerspKHR
        | WorldRayOriginKHR
        | WorldRayDirectionKHR
        | ObjectRayOriginKHR
        | ObjectRayDirectionKHR
        | HitTriangleVertexPositionsKHR => (Scalar::F32, 3),
        PointCoord | SamplePosition => (Scalar::F32, 2),
        PointSize | ClipDistance | CullDistance | TessLevelOuter | TessLevelInner | FragDepth | RayTminKHR
        | RayTmaxKHR => (Scalar::F32, 1),
        FrontFacing | HelperInvocation | FullyCoveredEXT | CullPrimitiveEXT => (Scalar::Bool, 1),
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => (Scalar::U32, 4),
        NumWorkgroups | WorkgroupId | LocalInvocationId | GlobalInvocationId | LaunchIdKHR | LaunchSizeKHR => {
            (Scalar::U32, 3)
        }
        FragSizeEXT => (Scalar::U32, 2),
        PrimitiveId
        | InvocationId
        | Layer
        | ViewportIndex
        | PatchVertices
        | SampleId
        | SampleMask
        | InstanceId
        | LocalInvocationIndex
        | SubgroupSize
        | NumSubgroups
        | SubgroupId
        | SubgroupLocalInvocationId
        | VertexIndex
        | InstanceIndex
        | BaseVertex
        | BaseInstance
        | DrawIndex
        | DeviceIndex
        | ViewIndex
        | ShadingRateKHR
        | PrimitiveShadingRateKHR
        | FragStencilRefEXT
        | FragInvocationCountEXT
        | InstanceCustomIndexKHR
        | HitKindKHR
        | IncomingRayFlagsKHR
        | RayGeometryIndexKHR
        | CullMaskKHR => (Scalar::U32, 1),
        _ => return None,
    })
}
