// A hit object is returned and passed by value in the source, but never loaded in the module.
//@ slangc -entry main -stage raygeneration -capability spvShaderInvocationReorderNV
//@ has: OpHitObjectTraceRayNV
//@ has: OpReorderThreadWithHitObjectNV
//@ has: OpHitObjectExecuteShaderNV
//@ has: OpVariable...HitObjectAttributeNV
//@ count 1: OpTypeHitObjectNV
struct Light { float3 color; }
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float3> results;

float2 weights(HitObject hit) {
    return hit.IsHit() ? hit.GetAttributes<BuiltInTriangleIntersectionAttributes>().barycentrics : float2(0);
}

void main() {
    RayDesc ray = { float3(DispatchRaysIndex()), 0, float3(0, 0, 1), 100 };
    Light light = { float3(0) };
    HitObject hit = HitObject.TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, light);
    ReorderThread(hit);
    HitObject.Invoke(scene, hit, light);
    results[0] = light.color * weights(hit).x;
}
