//! Ray tracing, and the system values that are functions.

use spirv::Op as Spv;
use verlan_base::Scalar;
use verlan_ir::{Space, Type};

use super::{Hlsl, Writer};
use crate::asm::Instruction;
use crate::dialect::Dialect;
use crate::expr::{Expr, joined};

impl Writer<'_> {
    pub(super) fn system_function(&mut self, name: &str) -> Option<Expr> {
        use Scalar::{F32, U32};
        let (function, scalar, count) = match name {
            "SubgroupSize" => ("WaveGetLaneCount", U32, 1),
            "SubgroupLocalInvocationId" => ("WaveGetLaneIndex", U32, 1),
            "LaunchIdKHR" => ("DispatchRaysIndex", U32, 3),
            "LaunchSizeKHR" => ("DispatchRaysDimensions", U32, 3),
            "WorldRayOriginKHR" | "WorldRayDirectionKHR" | "ObjectRayOriginKHR" | "ObjectRayDirectionKHR" => {
                (name.trim_end_matches("KHR"), F32, 3)
            }
            "RayTminKHR" => ("RayTMin", F32, 1),
            "RayTmaxKHR" => ("RayTCurrent", F32, 1),
            "IncomingRayFlagsKHR" => ("RayFlags", U32, 1),
            "InstanceId" => ("InstanceIndex", U32, 1),
            "InstanceCustomIndexKHR" => ("InstanceID", U32, 1),
            "RayGeometryIndexKHR" => ("GeometryIndex", U32, 1),
            "PrimitiveId" if self.stage.is_ray_tracing() => ("PrimitiveIndex", U32, 1),
            "HitKindKHR" => ("HitKind", U32, 1),
            "ObjectToWorldKHR" => ("ObjectToWorld4x3", F32, 3),
            "WorldToObjectKHR" => ("WorldToObject4x3", F32, 3),
            _ => return None,
        };
        Some(Expr::postfix(format!("{function}()"), self.vector(scalar, count)))
    }

    pub(super) fn ray_instruction(&mut self, instruction: &Instruction<'_>) -> Option<Expr> {
        let (mut values, ty) = (self.arguments(&instruction.arguments)?, instruction.ty);
        let function = match instruction.op {
            Spv::TraceRayKHR => {
                self.gather_ray(&mut values, 6)?;
                "TraceRay"
            }
            Spv::ReportIntersectionKHR => {
                let mut globals = self.globals_named_by(self.body.function()).into_iter();
                let attributes = globals.find(|&global| self.pointer_to(global).space == Space::HitAttribute)?;
                values.push(self.global(attributes));
                "ReportHit"
            }
            Spv::ExecuteCallableKHR => "CallShader",
            Spv::IgnoreIntersectionKHR => "IgnoreHit",
            Spv::TerminateRayKHR => "AcceptHitAndEndSearch",
            _ => return self.ray_query(instruction, values),
        };
        Some(Expr::call(function, values, ty))
    }

    /// Replaces the four values from `start` with one `RayDesc`.
    fn gather_ray(&mut self, values: &mut Vec<Expr>, start: usize) -> Option<()> {
        let (name, parts) = (self.names.local("ray", Hlsl::is_reserved), joined(values.get(start..start + 4)?));
        self.line(format!("RayDesc {name} = {{ {parts} }};"));
        values.splice(start..start + 4, [Expr::atom(name, Type::VOID)]);
        Some(())
    }

    fn ray_query(&mut self, instruction: &Instruction<'_>, mut values: Vec<Expr>) -> Option<Expr> {
        let whole = format!("{:?}", instruction.op);
        let name = whole.strip_prefix("RayQuery")?.strip_suffix("KHR")?;
        let method = match name {
            "Initialize" => {
                self.gather_ray(&mut values, 4)?;
                "TraceRayInline".into()
            }
            "Proceed" => name.into(),
            "Terminate" => "Abort".into(),
            "ConfirmIntersection" => "CommitNonOpaqueTriangleHit".into(),
            "GenerateIntersection" => "CommitProceduralPrimitiveHit".into(),
            "GetRayFlags" | "GetRayTMin" | "GetWorldRayOrigin" | "GetWorldRayDirection" => name["Get".len()..].into(),
            "GetIntersectionCandidateAABBOpaque" => {
                return Some(Expr::prefix(
                    "!",
                    &values.first()?.member("CandidateProceduralPrimitiveNonOpaque()", instruction.ty),
                ));
            }
            _ => {
                values.truncate(1);
                intersection_method(
                    name.strip_prefix("GetIntersection")?,
                    self.literal(instruction.arguments.get(1)?)? != 0,
                )?
            }
        };
        let (query, rest) = values.split_first()?;
        Some(query.method(&method, rest, instruction.ty))
    }
}

fn intersection_method(name: &str, is_committed: bool) -> Option<String> {
    let property = match (name, is_committed) {
        ("Type", true) => "Status",
        ("T", true) => "RayT",
        ("T", false) => "TriangleRayT",
        ("InstanceId", _) => "InstanceIndex",
        ("InstanceCustomIndex", _) => "InstanceID",
        ("InstanceShaderBindingTableRecordOffset", _) => "InstanceContributionToHitGroupIndex",
        ("ObjectToWorld", _) => "ObjectToWorld4x3",
        ("WorldToObject", _) => "WorldToObject4x3",
        ("Barycentrics", _) => "TriangleBarycentrics",
        ("FrontFace", _) => "TriangleFrontFace",
        ("Type" | "GeometryIndex" | "PrimitiveIndex" | "ObjectRayOrigin" | "ObjectRayDirection", _) => name,
        _ => return None,
    };
    Some(format!("{}{property}", if is_committed { "Committed" } else { "Candidate" }))
}
