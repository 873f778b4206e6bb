// A ray query cannot be loaded or stored, so its copies are one variable.
//@ dxc -T cs_6_5 -E main -fspv-target-env=vulkan1.2
//@ count 1: OpVariable ... Function
RaytracingAccelerationStructure scene;
RWStructuredBuffer<uint> values;

uint status(RayQuery<RAY_FLAG_NONE> query) { return query.CommittedStatus(); }

[numthreads(1, 1, 1)]
void main() {
    RayQuery<RAY_FLAG_NONE> query;
    RayDesc ray = { float3(0, 0, 0), 0, float3(0, 0, 1), 10 };
    query.TraceRayInline(scene, 0, 0xff, ray);
    query.Proceed();
    values[0] = status(query);
}
