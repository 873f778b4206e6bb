//@ slangc
//@ has: SPV_EXT_shader_invocation_reorder
//@ lacks: NV
RaytracingAccelerationStructure scene;
RWStructuredBuffer<uint> values;
[shader("raygeneration")] void main() {
    RayDesc ray = {};
    float payload = 0;
    HitObject hit = HitObject.TraceRay(scene, 0, 255, 0, 0, 0, ray, payload), miss = HitObject.MakeMiss(1, ray);
    MaybeReorderThread(hit);
    HitObject.Invoke(miss, payload);
    values[0] = hit.GetAttributes<uint>() + hit.LoadLocalRootTableConstant(4);
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(scene, 0, 255, ray);
    HitObject found = HitObject.FromRayQuery(query);
    found.SetShaderTableIndex(2);
    values[1] = found.GetRayFlags();
}
