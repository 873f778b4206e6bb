//@ dxc -T lib_6_3 -fspv-extension=SPV_NV_ray_tracing
//@ has: OpTraceNV
//@ has: OpIgnoreIntersectionNV
//@ lacks: SPV_KHR_ray_tracing
struct Payload { float4 color; };
RaytracingAccelerationStructure scene;
[shader("raygeneration")] void start() {
    Payload payload = (Payload)0;
    TraceRay(scene, 0, 255, 0, 1, 0, (RayDesc)1, payload);
}
[shader("anyhit")] void skip(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) { IgnoreHit(); }
