//@ dxc -T cs_6_5 -E main -fspv-target-env=vulkan1.2
//@ has: OpCapability RayTracingOpacityMicromap
RaytracingAccelerationStructure scene;

[numthreads(1, 1, 1)]
void main() {
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(scene, 0x400, 0xff, (RayDesc)0);
}
