// What Vulkan cannot do is an error at the call.
//@ dxc -T ps_6_8 -E main
Texture3D<float> volume;
Texture2D<uint> counts;
SamplerComparisonState closer;
RWStructuredBuffer<float> weights;

float4 main(float3 at : AT) : SV_Target {
    float4 color = volume.SampleCmp(closer, at, 0.5); //~ error V0501 not 3D
    color += counts.SampleCmpLevelZero(closer, at.xy, 0.5); //~ error V0501 texture of floats
    color += counts.GatherCmpGreen(closer, at.xy, 0.5); //~ error V0501 only the red channel
    color += WaveActiveBitOr(at.x); //~ error V0501 needs integers
    InterlockedCompareStoreFloatBitwise(weights[0], 0, 1); //~ error V0501 floating-point memory
    return color;
}
