// Shader execution reordering, by SPV_EXT_shader_invocation_reorder. The back end turns this into NVIDIA's extension
// where that is asked for, or where a module uses an instruction that only it has.

[__slangOnly] [require(ser)] __intrinsic_type(spirv, 5313) struct HitObject {}

#define MAKE_HIT_OBJECT(...) HitObject hit; ASM(__VA_ARGS__) return hit;

#define TRACE_HIT_OBJECT(...) \
    HitObject hit; \
    WITH_PAYLOAD(__vulkanRayPayload, __VA_ARGS__) \
    return hit;

#define RECORD_HIT(...) \
    [__vulkanHitObjectAttributes] static Attributes recorded; \
    recorded = attributes; \
    MAKE_HIT_OBJECT(__VA_ARGS__ &recorded)

#define PRIMITIVE RaytracingAccelerationStructure scene, uint instance, uint geometry, uint primitive, uint kind
#define PRIMITIVE_OPERANDS &hit $scene $instance $primitive $geometry $kind

#define HIT_QUERY(Type, name, instruction) \
    [constref] Type name() { RETURN_ASM(result : $$Type = OpHitObject##instruction &this) }

extension HitObject {
    static HitObject TraceRay<Payload>(TRACE_PARAMETERS, inout Payload data) {
        TRACE_HIT_OBJECT(OpHitObjectTraceRayEXT &hit TRACE_OPERANDS)
    }

    [require(ser_motion)] static HitObject TraceMotionRay<Payload>(TRACE_PARAMETERS, float time, inout Payload data) {
        TRACE_HIT_OBJECT(MOTION_BLUR; OpHitObjectTraceRayMotionEXT &hit TRACE_OPERANDS $time)
    }

    [require(ser_nv)] static HitObject MakeHit<Attributes>(PRIMITIVE, uint hitGroup, uint stride, RayDesc ray, Attributes attributes) {
        RECORD_HIT(OpHitObjectRecordHitNV PRIMITIVE_OPERANDS $hitGroup $stride RAY_OPERANDS)
    }

    [require(ser_nv)] static HitObject MakeHit<Attributes>(uint record, PRIMITIVE, RayDesc ray, Attributes attributes) {
        RECORD_HIT(OpHitObjectRecordHitWithIndexNV PRIMITIVE_OPERANDS $record RAY_OPERANDS)
    }

    [require(ser_nv_motion)] static HitObject MakeMotionHit<Attributes>(
        PRIMITIVE, uint hitGroup, uint stride, RayDesc ray, float time, Attributes attributes) {
        RECORD_HIT(MOTION_BLUR; OpHitObjectRecordHitMotionNV PRIMITIVE_OPERANDS $hitGroup $stride RAY_OPERANDS $time)
    }

    [require(ser_nv_motion)] static HitObject MakeMotionHit<Attributes>(uint record, PRIMITIVE, RayDesc ray, float time, Attributes attributes) {
        RECORD_HIT(MOTION_BLUR; OpHitObjectRecordHitWithIndexMotionNV PRIMITIVE_OPERANDS $record RAY_OPERANDS $time)
    }

    static HitObject MakeMiss(uint miss, RayDesc ray) { return MakeMiss(RAY_FLAG_NONE, miss, ray); }

    static HitObject MakeMiss(uint flags, uint miss, RayDesc ray) {
        MAKE_HIT_OBJECT(OpHitObjectRecordMissEXT &hit $flags $miss RAY_OPERANDS)
    }

    [require(ser_motion)] static HitObject MakeMotionMiss(uint miss, RayDesc ray, float time) {
        MAKE_HIT_OBJECT(MOTION_BLUR; OpHitObjectRecordMissMotionEXT &hit $(0u) $miss RAY_OPERANDS $time)
    }

    static HitObject MakeNop() { MAKE_HIT_OBJECT(OpHitObjectRecordEmptyEXT &hit) }

    static HitObject FromRayQuery<let flags : uint>(__ref RayQuery<flags> query) {
        BuiltInTriangleIntersectionAttributes attributes = { query.CommittedTriangleBarycentrics() };
        return FromRayQuery(query, 0, attributes);
    }

    // SPIR-V takes the kind of the hit from the query.
    static HitObject FromRayQuery<let flags : uint, Attributes>(__ref RayQuery<flags> query, uint kind,
        Attributes attributes) {
        RECORD_HIT(OpHitObjectRecordFromQueryEXT &hit &query $(0u))
    }

    static void Invoke<Payload>(RaytracingAccelerationStructure scene, __constref HitObject hit, inout Payload data) {
        Invoke(hit, data);
    }

    static void Invoke<Payload>(__constref HitObject hit, inout Payload data) {
        WITH_PAYLOAD(__vulkanRayPayload, OpHitObjectExecuteShaderEXT &hit)
    }

    HIT_QUERY(bool, IsHit, IsHitEXT)
    HIT_QUERY(bool, IsMiss, IsMissEXT)
    HIT_QUERY(bool, IsNop, IsEmptyEXT)
    HIT_QUERY(uint, GetShaderTableIndex, GetShaderBindingTableRecordIndexEXT)
    HIT_QUERY(uint2, GetShaderRecordBufferHandle, GetShaderRecordBufferHandleEXT)
    HIT_QUERY(uint, GetInstanceIndex, GetInstanceIdEXT)
    HIT_QUERY(uint, GetInstanceID, GetInstanceCustomIndexEXT)
    HIT_QUERY(uint, GetGeometryIndex, GetGeometryIndexEXT)
    HIT_QUERY(uint, GetPrimitiveIndex, GetPrimitiveIndexEXT)
    HIT_QUERY(uint, GetHitKind, GetHitKindEXT)
    HIT_QUERY(int, GetClusterID, GetClusterIdNV)
    HIT_QUERY(float3, GetWorldRayOrigin, GetWorldRayOriginEXT)
    HIT_QUERY(float3, GetWorldRayDirection, GetWorldRayDirectionEXT)
    HIT_QUERY(float3, GetObjectRayOrigin, GetObjectRayOriginEXT)
    HIT_QUERY(float3, GetObjectRayDirection, GetObjectRayDirectionEXT)
    HIT_QUERY(float, GetRayTMin, GetRayTMinEXT)
    HIT_QUERY(float, GetRayTCurrent, GetRayTMaxEXT)
    HIT_QUERY(float, GetCurrentTime, GetCurrentTimeEXT)
    HIT_QUERY(float4x3, GetObjectToWorld, GetObjectToWorldEXT)
    HIT_QUERY(float4x3, GetWorldToObject, GetWorldToObjectEXT)
    HIT_QUERY(uint, GetRayFlags, GetRayFlagsEXT)
    [constref] float4x3 GetObjectToWorld4x3() { return GetObjectToWorld(); }
    [constref] float4x3 GetWorldToObject4x3() { return GetWorldToObject(); }
    [constref] float3x4 GetObjectToWorld3x4() { return transpose(GetObjectToWorld()); }
    [constref] float3x4 GetWorldToObject3x4() { return transpose(GetWorldToObject()); }

    [__ref] void SetShaderTableIndex(uint record) { ASM(OpHitObjectSetShaderBindingTableRecordIndexEXT &this $record) }

    [constref] uint LoadLocalRootTableConstant(uint offset) {
        return __at<uint>(__bitcast<uint64_t>(GetShaderRecordBufferHandle()) + offset);
    }

    [constref] RayDesc GetRayDesc() {
        return { GetWorldRayOrigin(), GetRayTMin(), GetWorldRayDirection(), GetRayTCurrent() };
    }

    [constref] Attributes GetAttributes<Attributes>() {
        [__vulkanHitObjectAttributes] static Attributes recorded;
        ASM(OpHitObjectGetAttributesEXT &this &recorded)
        return recorded;
    }

    [require(raytracing_lss_ho)] HIT_QUERY(bool, IsSphereHit, IsSphereHitNV)
    [require(raytracing_lss_ho)] HIT_QUERY(bool, IsLssHit, IsLSSHitNV)
    HIT_QUERY(float3, __centre, GetSpherePositionNV)
    HIT_QUERY(float, __radius, GetSphereRadiusNV)
    HIT_QUERY(__Ends, __ends, GetLSSPositionsNV)
    HIT_QUERY(__Radii, __radii, GetLSSRadiiNV)
    [require(raytracing_lss_ho)] [constref] float4 GetSpherePositionAndRadius() { return float4(__centre(), __radius()); }
    [require(raytracing_lss_ho)] [constref] float2x4 GetLssPositionsAndRadii() { return __sweptSphere(__ends(), __radii()); }
}

#define REORDER(name) \
    [__slangOnly] [require(ser)] void name(uint hint, uint bits) { ASM(OpReorderThreadWithHintEXT $hint $bits) } \
    [__slangOnly] [require(ser)] void name(__constref HitObject hit) { ASM(OpReorderThreadWithHitObjectEXT &hit) } \
    [__slangOnly] [require(ser)] void name(__constref HitObject hit, uint hint, uint bits) { \
        ASM(OpReorderThreadWithHitObjectEXT &hit $hint $bits) \
    }

REORDER(ReorderThread)
REORDER(MaybeReorderThread)
