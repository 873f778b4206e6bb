// Inline ray tracing.

typealias COMMITTED_STATUS = uint;
CONSTANT(COMMITTED_NOTHING, 0)
CONSTANT(COMMITTED_TRIANGLE_HIT, 1)
CONSTANT(COMMITTED_PROCEDURAL_PRIMITIVE_HIT, 2)

typealias CANDIDATE_TYPE = uint;
CONSTANT(CANDIDATE_NON_OPAQUE_TRIANGLE, 0)
CONSTANT(CANDIDATE_PROCEDURAL_PRIMITIVE, 1)

typealias RAYQUERY_FLAG = uint;
CONSTANT(RAYQUERY_FLAG_NONE, 0)
CONSTANT(RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS, 1)

[require(rayquery)] __intrinsic_type(rayQuery) struct RayQuery<let rayFlags : uint = 0, let queryFlags : uint = 0> {}

#define QUERY(Type, name, instruction, ...) \
    [__ref] Type name() { RETURN_ASM(result : $$Type = OpRayQuery##instruction##KHR &this __VA_ARGS__) }

// `which` is 0 for the candidate intersection and 1 for the committed one.
#define INTERSECTION(Prefix, which) \
    QUERY(uint, Prefix##InstanceIndex, GetIntersectionInstanceId, $(which)) \
    QUERY(uint, Prefix##InstanceID, GetIntersectionInstanceCustomIndex, $(which)) \
    QUERY(uint, Prefix##InstanceContributionToHitGroupIndex, GetIntersectionInstanceShaderBindingTableRecordOffset, \
        $(which)) \
    QUERY(uint, Prefix##GeometryIndex, GetIntersectionGeometryIndex, $(which)) \
    QUERY(uint, Prefix##PrimitiveIndex, GetIntersectionPrimitiveIndex, $(which)) \
    QUERY(float3, Prefix##ObjectRayOrigin, GetIntersectionObjectRayOrigin, $(which)) \
    QUERY(float3, Prefix##ObjectRayDirection, GetIntersectionObjectRayDirection, $(which)) \
    QUERY(float4x3, Prefix##ObjectToWorld4x3, GetIntersectionObjectToWorld, $(which)) \
    QUERY(float4x3, Prefix##WorldToObject4x3, GetIntersectionWorldToObject, $(which)) \
    QUERY(float2, Prefix##TriangleBarycentrics, GetIntersectionBarycentrics, $(which)) \
    QUERY(bool, Prefix##TriangleFrontFace, GetIntersectionFrontFace, $(which)) \
    [__slangOnly] [require(rayquery_position)] QUERY(__Triangle, Prefix##GetIntersectionTriangleVertexPositions, \
        GetIntersectionTriangleVertexPositions, $(which)) \
    [__ref] float3x4 Prefix##ObjectToWorld3x4() { return transpose(Prefix##ObjectToWorld4x3()); } \
    [__ref] float3x4 Prefix##WorldToObject3x4() { return transpose(Prefix##WorldToObject4x3()); }

// Slang's second set of names, after GLSL's.
#define SYNONYM(Type, name, original) [__slangOnly] [__ref] Type name() { return original(); }

#define SYNONYMS(Prefix) \
    SYNONYM(uint, Prefix##RayInstanceId, Prefix##InstanceIndex) \
    SYNONYM(uint, Prefix##RayInstanceCustomIndex, Prefix##InstanceID) \
    SYNONYM(uint, Prefix##RayInstanceShaderBindingTableRecordOffset, Prefix##InstanceContributionToHitGroupIndex) \
    SYNONYM(uint, Prefix##RayGeometryIndex, Prefix##GeometryIndex) \
    SYNONYM(uint, Prefix##RayPrimitiveIndex, Prefix##PrimitiveIndex) \
    SYNONYM(float2, Prefix##RayBarycentrics, Prefix##TriangleBarycentrics) \
    SYNONYM(bool, Prefix##RayFrontFace, Prefix##TriangleFrontFace) \
    SYNONYM(float3, Prefix##RayObjectRayOrigin, Prefix##ObjectRayOrigin) \
    SYNONYM(float3, Prefix##RayObjectRayDirection, Prefix##ObjectRayDirection) \
    SYNONYM(float4x3, Prefix##RayObjectToWorld, Prefix##ObjectToWorld4x3) \
    SYNONYM(float4x3, Prefix##RayWorldToObject, Prefix##WorldToObject4x3)

#define NV_QUERY(Type, name, instruction, which) \
    [__slangOnly] [__ref] Type name() { RETURN_ASM(result : $$Type = OpRayQuery##instruction##NV &this $(which)) }

#define NV_PRIMITIVES(Prefix, Opacity, which) \
    NV_QUERY(int, Prefix##ClusterID, GetIntersectionClusterId, which) \
    NV_QUERY(bool, Prefix##Is##Opacity##SphereNV, IsSphereHit, which) \
    NV_QUERY(bool, Prefix##Is##Opacity##LssNV, IsLSSHit, which) \
    NV_QUERY(float, Prefix##LssHitParameterNV, GetIntersectionLSSHitValue, which) \
    NV_QUERY(float3, __centre##Prefix, GetIntersectionSpherePosition, which) \
    NV_QUERY(float, __radius##Prefix, GetIntersectionSphereRadius, which) \
    NV_QUERY(__Ends, __ends##Prefix, GetIntersectionLSSPositions, which) \
    NV_QUERY(__Radii, __radii##Prefix, GetIntersectionLSSRadii, which) \
    [__slangOnly] [require(rayquery_sphere_nv)] [__ref] float4 Prefix##SphereObjectPositionAndRadiusNV() { \
        return float4(__centre##Prefix(), __radius##Prefix()); \
    } \
    [__slangOnly] [require(rayquery_lss_nv)] [__ref] float2x4 Prefix##LssObjectPositionsAndRadiiNV() { \
        return __sweptSphere(__ends##Prefix(), __radii##Prefix()); \
    }

extension<let rayFlags : uint, let queryFlags : uint> RayQuery<rayFlags, queryFlags> {
    [__ref] void TraceRayInline(RaytracingAccelerationStructure scene, uint flags, uint mask, RayDesc ray) {
        ASM(OpRayQueryInitializeKHR &this $scene $(flags | rayFlags) $mask RAY_OPERANDS)
    }

    QUERY(bool, Proceed, Proceed)
    [__ref] void Abort() { ASM(OpRayQueryTerminateKHR &this) }
    [__ref] void CommitNonOpaqueTriangleHit() { ASM(OpRayQueryConfirmIntersectionKHR &this) }
    [__ref] void CommitProceduralPrimitiveHit(float t) { ASM(OpRayQueryGenerateIntersectionKHR &this $t) }

    QUERY(uint, RayFlags, GetRayFlags)
    QUERY(float, RayTMin, GetRayTMin)
    QUERY(float3, WorldRayOrigin, GetWorldRayOrigin)
    QUERY(float3, WorldRayDirection, GetWorldRayDirection)

    QUERY(uint, CandidateType, GetIntersectionType, $(0))
    QUERY(float, CandidateTriangleRayT, GetIntersectionT, $(0))
    QUERY(bool, __candidateIsOpaque, GetIntersectionCandidateAABBOpaque)
    [__ref] bool CandidateProceduralPrimitiveNonOpaque() { return !__candidateIsOpaque(); }
    INTERSECTION(Candidate, 0)
    SYNONYMS(Candidate)
    NV_PRIMITIVES(Candidate, NonOpaque, 0)

    QUERY(uint, CommittedStatus, GetIntersectionType, $(1))
    QUERY(float, CommittedRayT, GetIntersectionT, $(1))
    INTERSECTION(Committed, 1)
    SYNONYMS(Committed)
    NV_PRIMITIVES(Committed, , 1)
}
