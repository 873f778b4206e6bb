// Shader execution reordering, by SPV_NV_shader_invocation_reorder.

#define REORDERING OpExtension "SPV_NV_shader_invocation_reorder"; OpCapability ShaderInvocationReorderNV

[__slangOnly] __intrinsic_type(spirv, 5281) struct HitObject {}

#define MAKE_HIT_OBJECT(...) HitObject hit; ASM(REORDERING; __VA_ARGS__) return hit;

#define TRACE_HIT_OBJECT(...) \
    HitObject hit; \
    WITH_PAYLOAD(__vulkanRayPayload, REORDERING; __VA_ARGS__) \
    return hit;

#define RECORD_HIT(...) \
    [__vulkanHitObjectAttributes] static Attributes recorded; \
    recorded = attributes; \
    MAKE_HIT_OBJECT(__VA_ARGS__ &recorded)

#define PRIMITIVE RaytracingAccelerationStructure scene, uint instance, uint geometry, uint primitive, uint kind
#define PRIMITIVE_OPERANDS &hit $scene $instance $primitive $geometry $kind

#define HIT_QUERY(Type, name, instruction) \
    [constref] Type name() { RETURN_ASM(REORDERING; result : $$Type = OpHitObject##instruction##NV &this) }

extension HitObject {
    static HitObject TraceRay<Payload>(TRACE_PARAMETERS, inout Payload data) {
        TRACE_HIT_OBJECT(OpHitObjectTraceRayNV &hit TRACE_OPERANDS)
    }

    static HitObject TraceMotionRay<Payload>(TRACE_PARAMETERS, float time, inout Payload data) {
        TRACE_HIT_OBJECT(MOTION_BLUR; OpHitObjectTraceRayMotionNV &hit TRACE_OPERANDS $time)
    }

    static HitObject MakeHit<Attributes>(PRIMITIVE, uint hitGroup, uint stride, RayDesc ray, Attributes attributes) {
        RECORD_HIT(OpHitObjectRecordHitNV PRIMITIVE_OPERANDS $hitGroup $stride RAY_OPERANDS)
    }

    static HitObject MakeHit<Attributes>(uint record, PRIMITIVE, RayDesc ray, Attributes attributes) {
        RECORD_HIT(OpHitObjectRecordHitWithIndexNV PRIMITIVE_OPERANDS $record RAY_OPERANDS)
    }

    static HitObject MakeMotionHit<Attributes>(
        PRIMITIVE, uint hitGroup, uint stride, RayDesc ray, float time, Attributes attributes) {
        RECORD_HIT(MOTION_BLUR; OpHitObjectRecordHitMotionNV PRIMITIVE_OPERANDS $hitGroup $stride RAY_OPERANDS $time)
    }

    static HitObject MakeMotionHit<Attributes>(uint record, PRIMITIVE, RayDesc ray, float time, Attributes attributes) {
        RECORD_HIT(MOTION_BLUR; OpHitObjectRecordHitWithIndexMotionNV PRIMITIVE_OPERANDS $record RAY_OPERANDS $time)
    }

    static HitObject MakeMiss(uint miss, RayDesc ray) {
        MAKE_HIT_OBJECT(OpHitObjectRecordMissNV &hit $miss RAY_OPERANDS)
    }

    static HitObject MakeMotionMiss(uint miss, RayDesc ray, float time) {
        MAKE_HIT_OBJECT(MOTION_BLUR; OpHitObjectRecordMissMotionNV &hit $miss RAY_OPERANDS $time)
    }

    static HitObject MakeNop() { MAKE_HIT_OBJECT(OpHitObjectRecordEmptyNV &hit) }

    static void Invoke<Payload>(RaytracingAccelerationStructure scene, __constref HitObject hit, inout Payload data) {
        WITH_PAYLOAD(__vulkanRayPayload, REORDERING; OpHitObjectExecuteShaderNV &hit)
    }

    HIT_QUERY(bool, IsHit, IsHit)
    HIT_QUERY(bool, IsMiss, IsMiss)
    HIT_QUERY(bool, IsNop, IsEmpty)
    HIT_QUERY(uint, GetShaderTableIndex, GetShaderBindingTableRecordIndex)
    HIT_QUERY(uint2, GetShaderRecordBufferHandle, GetShaderRecordBufferHandle)
    HIT_QUERY(uint, GetInstanceIndex, GetInstanceId)
    HIT_QUERY(uint, GetInstanceID, GetInstanceCustomIndex)
    HIT_QUERY(uint, GetGeometryIndex, GetGeometryIndex)
    HIT_QUERY(uint, GetPrimitiveIndex, GetPrimitiveIndex)
    HIT_QUERY(uint, GetHitKind, GetHitKind)
    HIT_QUERY(int, GetClusterID, GetClusterId)
    HIT_QUERY(float3, GetWorldRayOrigin, GetWorldRayOrigin)
    HIT_QUERY(float3, GetWorldRayDirection, GetWorldRayDirection)
    HIT_QUERY(float3, GetObjectRayOrigin, GetObjectRayOrigin)
    HIT_QUERY(float3, GetObjectRayDirection, GetObjectRayDirection)
    HIT_QUERY(float, GetRayTMin, GetRayTMin)
    HIT_QUERY(float, GetRayTCurrent, GetRayTMax)
    HIT_QUERY(float, GetCurrentTime, GetCurrentTime)
    HIT_QUERY(float4x3, GetObjectToWorld, GetObjectToWorld)
    HIT_QUERY(float4x3, GetWorldToObject, GetWorldToObject)

    [constref] RayDesc GetRayDesc() {
        return { GetWorldRayOrigin(), GetRayTMin(), GetWorldRayDirection(), GetRayTCurrent() };
    }

    [constref] Attributes GetAttributes<Attributes>() {
        [__vulkanHitObjectAttributes] static Attributes recorded;
        ASM(REORDERING; OpHitObjectGetAttributesNV &this &recorded)
        return recorded;
    }

    HIT_QUERY(bool, IsSphereHit, IsSphereHit)
    HIT_QUERY(bool, IsLssHit, IsLSSHit)
    HIT_QUERY(float3, __centre, GetSpherePosition)
    HIT_QUERY(float, __radius, GetSphereRadius)
    HIT_QUERY(__Ends, __ends, GetLSSPositions)
    HIT_QUERY(__Radii, __radii, GetLSSRadii)
    [constref] float4 GetSpherePositionAndRadius() { return float4(__centre(), __radius()); }
    [constref] float2x4 GetLssPositionsAndRadii() { return __sweptSphere(__ends(), __radii()); }
}

[__slangOnly] void ReorderThread(uint hint, uint bits) { ASM(REORDERING; OpReorderThreadWithHintNV $hint $bits) }
[__slangOnly] void ReorderThread(__constref HitObject hit) { ASM(REORDERING; OpReorderThreadWithHitObjectNV &hit) }

[__slangOnly] void ReorderThread(__constref HitObject hit, uint hint, uint bits) {
    ASM(REORDERING; OpReorderThreadWithHitObjectNV &hit $hint $bits)
}
