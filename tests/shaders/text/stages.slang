//@ slangc -entry vertexMain -stage vertex -target glsl
//@ slangc -entry fragmentMain -stage fragment -target glsl
//@ slangc -entry vertexMain -stage vertex -target hlsl
//@ slangc -entry fragmentMain -stage fragment -target hlsl
//@ slangc -entry vertexMain -stage vertex -target wgsl
//@ slangc -entry fragmentMain -stage fragment -target wgsl
//@ has: uv
struct Varyings {
    float4 position : SV_Position;
    float2 uv;
    nointerpolation uint layer;
}
Sampler2DArray colors;
Texture2D shadows;
SamplerComparisonState comparer;

Varyings vertexMain(float3 position, float2 uv, uint instance : SV_InstanceID) {
    return { float4(position, 1), uv, instance };
}

float4 fragmentMain(Varyings input, bool isFront : SV_IsFrontFace) : SV_Target {
    if (!isFront) discard;
    return colors.Sample(float3(input.uv, input.layer)) * shadows.SampleCmp(comparer, input.uv, input.position.z);
}
