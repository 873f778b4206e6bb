//@ slangc -capability spvShaderInvocationReorderNV
//@ has: SPV_NV_shader_invocation_reorder
//@ lacks: EXT
RaytracingAccelerationStructure scene;
RWStructuredBuffer<uint> values;
[shader("raygeneration")] void main() {
    RayDesc ray = {};
    float payload = 0;
    HitObject hit = HitObject.TraceRay(scene, 0, 255, 0, 0, 0, ray, payload), miss = HitObject.MakeMiss(1, ray);
    MaybeReorderThread(hit);
    HitObject.Invoke(miss, payload);
    values[0] = hit.GetAttributes<uint>() + hit.LoadLocalRootTableConstant(4);
}
