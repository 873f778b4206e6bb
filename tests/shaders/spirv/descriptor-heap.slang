//@ slangc -capability spvDescriptorHeapEXT -spirv-sampler-heap-stride 64
//@ count 1: BuiltIn ResourceHeapEXT
//@ has: BuiltIn SamplerHeapEXT
//@ has: ArrayStride 64
//@ has: OpBufferPointerEXT
//@ has: OpUntypedImageTexelPointerEXT
//@ has: OpConvertUToAccelerationStructureKHR
//@ count 2: OpSampledImage
//@ lacks: DescriptorSet
struct Tint { float4 color; }

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint i : SV_DispatchThreadID, uniform DescriptorHandle<RaytracingAccelerationStructure> scene) {
    RWStructuredBuffer<float4> result = RWStructuredBuffer<float4>.Handle(uint2(0, 0));
    ConstantBuffer<Tint> tint = ConstantBuffer<Tint>.Handle(uint2(1, 0));
    Texture2D image = Texture2D.Handle(uint2(NonUniformResourceIndex(i), 0));
    RWTexture2D<uint> counts = RWTexture2D<uint>.Handle(uint2(2, 0));
    uint length, stride;
    result.GetDimensions(length, stride);
    result[length - 1] = tint.color * image.SampleLevel(SamplerState.Handle(uint2(0, 0)), float2(0), 0);
    Sampler2D both = Sampler2D.Handle(uint2(3, i));
    if (i > 0) result[0] = both.SampleLevel(float2(0), 0);
    InterlockedAdd(counts[uint2(i)], 1);
    RayQuery query;
    query.TraceRayInline(scene, 0, 255, RayDesc());
}
