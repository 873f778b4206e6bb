//@ dxc -T cs_6_5 -E main -fspv-target-env=vulkan1.2
//@ has: OpRayQueryInitializeKHR...%uint_5 %uint_255
//@ has: OpRayQueryConfirmIntersectionKHR
//@ has: OpRayQueryGetIntersectionBarycentricsKHR...int_0
//@ has: OpRayQueryGetIntersectionTKHR...int_1
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main() {
    RayDesc ray = { float3(0, 0, 0), 0, float3(0, 0, 1), 100 };
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    query.TraceRayInline(scene, RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH, 0xff, ray);
    while (query.Proceed()) {
        if (query.CandidateTriangleBarycentrics().x > 0.5) query.CommitNonOpaqueTriangleHit();
    }
    if (query.CommittedStatus() == COMMITTED_TRIANGLE_HIT) results[0] = query.CommittedRayT() * query.CommittedObjectToWorld3x4()[2][3];
}
