//@ slangc -entry run -stage compute -target cuda
//@ has: surf2Dwrite(bit_cast<uint32_t>(convert<half>(
//@ has: convert<uint8_t>(round(clamp(
//@ has: surf2Dread<::uint2>(
//@ has: tex2DLod<
//@ has: tex2Dgather<
//@ has: tex3DGrad<
// A surface holds plain bytes, so the kernel converts. Vectors of `half` are laid out in pairs.
[format("rg16f")] RWTexture2D<float2> motion;
[format("rgba8")] RWTexture2D<float4> color;
RWTexture2D<half4> light;
Texture2D<float4> source;
Texture3D<float4> volume;
SamplerState filtering;

struct Packed { uint8_t first; half3 middle; half4 last; }
RWStructuredBuffer<Packed> packed;

void checkLayout(Packed value) {
    __intrinsic_asm "static_assert(sizeof($T0) == 20, \"as in slangc\")";
}

[numthreads(8, 8, 1)]
void run(uint2 at : SV_DispatchThreadID) {
    motion[at] = color[at].xy;
    color[at] = light[at] * source.SampleLevel(filtering, motion[at], 0);
    light[at] = half4(source.GatherGreen(filtering, motion[at]) + volume.SampleGrad(filtering, 0.5, 0.25, 0.125));
    checkLayout(packed[0]);
}
