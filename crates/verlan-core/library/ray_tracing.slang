// Ray-tracing pipelines.

__intrinsic_type(accelerationStructure) struct RaytracingAccelerationStructure {}

extension RaytracingAccelerationStructure {
    [__slangOnly] __init(uint64_t address) { this = __accelerationStructureAt<This>(address); }
}

struct RayDesc {
    float3 Origin;
    float TMin;
    float3 Direction;
    float TMax;
}

struct BuiltInTriangleIntersectionAttributes {
    float2 barycentrics;
}

#define CONSTANT(name, value) static const uint name = value;

typealias RAY_FLAG = uint;
CONSTANT(RAY_FLAG_NONE, 0)
CONSTANT(RAY_FLAG_FORCE_OPAQUE, 0x1)
CONSTANT(RAY_FLAG_FORCE_NON_OPAQUE, 0x2)
CONSTANT(RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH, 0x4)
CONSTANT(RAY_FLAG_SKIP_CLOSEST_HIT_SHADER, 0x8)
CONSTANT(RAY_FLAG_CULL_BACK_FACING_TRIANGLES, 0x10)
CONSTANT(RAY_FLAG_CULL_FRONT_FACING_TRIANGLES, 0x20)
CONSTANT(RAY_FLAG_CULL_OPAQUE, 0x40)
CONSTANT(RAY_FLAG_CULL_NON_OPAQUE, 0x80)
CONSTANT(RAY_FLAG_SKIP_TRIANGLES, 0x100)
CONSTANT(RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES, 0x200)
CONSTANT(RAY_FLAG_FORCE_OMM_2_STATE, 0x400)
CONSTANT(HIT_KIND_TRIANGLE_FRONT_FACE, 254)
CONSTANT(HIT_KIND_TRIANGLE_BACK_FACE, 255)

#define RAY_OPERANDS $(ray.Origin) $(ray.TMin) $(ray.Direction) $(ray.TMax)

// SPIR-V passes a payload in a variable of its own storage class.
#define WITH_PAYLOAD(attribute, ...) \
    [attribute] static Payload outgoing; \
    outgoing = data; \
    ASM(__VA_ARGS__ &outgoing) \
    data = outgoing;

#define TRACE_PARAMETERS \
    RaytracingAccelerationStructure scene, uint flags, uint mask, uint hitGroup, uint hitGroupStride, uint miss, \
        RayDesc ray
#define TRACE_OPERANDS $scene $flags $mask $hitGroup $hitGroupStride $miss RAY_OPERANDS

void TraceRay<Payload>(TRACE_PARAMETERS, inout Payload data) {
    WITH_PAYLOAD(__vulkanRayPayload, OpTraceRayKHR TRACE_OPERANDS)
}

#define MOTION_BLUR OpExtension "SPV_NV_ray_tracing_motion_blur"; OpCapability RayTracingMotionBlurNV

[__slangOnly] [require(raytracing_motionblur)] void TraceMotionRay<Payload>(TRACE_PARAMETERS, float time, inout Payload data) {
    WITH_PAYLOAD(__vulkanRayPayload, MOTION_BLUR; OpTraceRayMotionNV TRACE_OPERANDS $time)
}

void CallShader<Payload>(uint index, inout Payload data) {
    WITH_PAYLOAD(__vulkanCallablePayload, OpExecuteCallableKHR $index)
}

bool ReportHit<Attributes>(float t, uint kind, Attributes attributes) {
    [__vulkanHitAttributes] static Attributes reported;
    reported = attributes;
    RETURN_ASM(result : $$bool = OpReportIntersectionKHR $t $kind)
}

void IgnoreHit() { ASM(OpIgnoreIntersectionKHR) }
void AcceptHitAndEndSearch() { ASM(OpTerminateRayKHR) }

#define SYSTEM_VALUE(Type, name, variable) Type name() { RETURN_BUILTIN(variable, Type) }

SYSTEM_VALUE(uint3, DispatchRaysIndex, LaunchIdKHR)
SYSTEM_VALUE(uint3, DispatchRaysDimensions, LaunchSizeKHR)
SYSTEM_VALUE(float3, WorldRayOrigin, WorldRayOriginKHR)
SYSTEM_VALUE(float3, WorldRayDirection, WorldRayDirectionKHR)
SYSTEM_VALUE(float3, ObjectRayOrigin, ObjectRayOriginKHR)
SYSTEM_VALUE(float3, ObjectRayDirection, ObjectRayDirectionKHR)
SYSTEM_VALUE(float, RayTMin, RayTminKHR)
SYSTEM_VALUE(float, RayTCurrent, RayTmaxKHR)
SYSTEM_VALUE(uint, RayFlags, IncomingRayFlagsKHR)
SYSTEM_VALUE(uint, InstanceIndex, InstanceId)
SYSTEM_VALUE(uint, InstanceID, InstanceCustomIndexKHR)
SYSTEM_VALUE(uint, GeometryIndex, RayGeometryIndexKHR)
SYSTEM_VALUE(uint, PrimitiveIndex, PrimitiveId)
SYSTEM_VALUE(uint, HitKind, HitKindKHR)
SYSTEM_VALUE(float4x3, ObjectToWorld4x3, ObjectToWorldKHR)
SYSTEM_VALUE(float4x3, WorldToObject4x3, WorldToObjectKHR)

float3x4 ObjectToWorld3x4() { return transpose(ObjectToWorld4x3()); }
float3x4 WorldToObject3x4() { return transpose(WorldToObject4x3()); }
float3x4 ObjectToWorld() { return ObjectToWorld3x4(); }
float3x4 WorldToObject() { return WorldToObject3x4(); }

[__slangOnly] [require(raytracing_motionblur)] float RayCurrentTime() {
    RETURN_ASM(MOTION_BLUR; result : $$float = OpLoad builtin(CurrentRayTimeNV : float))
}

typealias __Triangle = Array<float3, 3>;

SYSTEM_VALUE(__Triangle, __hitTriangle, HitTriangleVertexPositionsKHR)
[__slangOnly] [require(raytracing_position)] float3 HitTriangleVertexPosition(uint corner) { return __hitTriangle()[corner]; }

// NVIDIA's spheres and swept spheres. A row of the result is a centre and a radius.
typealias __Ends = Array<float3, 2>;
typealias __Radii = Array<float, 2>;

float2x4 __sweptSphere(__Ends ends, __Radii radii) { return float2x4(ends[0], radii[0], ends[1], radii[1]); }

SYSTEM_VALUE(float3, __sphereCentre, HitSpherePositionNV)
SYSTEM_VALUE(float, __sphereRadius, HitSphereRadiusNV)
SYSTEM_VALUE(__Ends, __sweptEnds, HitLSSPositionsNV)
SYSTEM_VALUE(__Radii, __sweptRadii, HitLSSRadiiNV)
[__slangOnly] [require(raytracing_lss)] SYSTEM_VALUE(bool, IsSphereHit, HitIsSphereNV)
[__slangOnly] [require(raytracing_lss)] SYSTEM_VALUE(bool, IsLssHit, HitIsLSSNV)
[__slangOnly] [require(raytracing_lss)] float4 GetSpherePositionAndRadius() { return float4(__sphereCentre(), __sphereRadius()); }
[__slangOnly] [require(raytracing_lss)] float2x4 GetLssPositionsAndRadii() { return __sweptSphere(__sweptEnds(), __sweptRadii()); }
[__slangOnly] [require(GL_NV_cluster_acceleration_structure)] SYSTEM_VALUE(int, GetClusterID, ClusterIDNV)
