//@ dxc -T lib_6_3 -fspv-target-env=vulkan1.2
//@ has: OpTraceRayKHR
//@ has: OpExecuteCallableKHR
//@ has: OpReportIntersectionKHR
//@ has: OpIgnoreIntersectionKHR
//@ has: OpTerminateRayKHR
//@ has: BuiltIn ObjectToWorldKHR
//@ has: BuiltIn InstanceCustomIndexKHR
struct Light { float3 color; };
struct Sphere { float radius; };
RaytracingAccelerationStructure scene;
RWTexture2D<float4> image;

[shader("raygeneration")]
void generate() {
    RayDesc ray = { float3(DispatchRaysIndex()), 0, float3(0, 0, 1), 100 };
    Light light = { float3(0, 0, 0) };
    TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, light);
    CallShader(0, light);
    image[DispatchRaysIndex().xy] = float4(light.color, 1);
}

[shader("intersection")]
void intersect() {
    Sphere sphere = { length(ObjectRayOrigin()) };
    ReportHit(RayTCurrent(), 0, sphere);
}

[shader("anyhit")]
void filter(inout Light light, Sphere sphere) {
    light.color = mul(ObjectToWorld3x4(), float4(WorldRayDirection(), 0));
    if (InstanceID() == 0) IgnoreHit();
    if (sphere.radius > 1) AcceptHitAndEndSearch();
}
