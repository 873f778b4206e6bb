//@ dxc -T cs_6_0 -E main
//@ slangc -entry main -stage compute
//@ texture colors rg32f 3x2: f32 1 10 2 20 3 30 4 40 5 50 6 60
//@ texture depths d32f 2x2: f32 0.1 0.9 0.8 0.2
//@ sampler nearest: nearest
//@ sampler closer: less
//@ buffer results: f32 1 0*19
//@ expect results: f32 5 6 3 2   4 5 2 1   40 50 20 10   5 6 3 2   1 0 1 0
//@ count 1: OpImageGather...ConstOffset
//@ has: OpCapability ImageGatherExtended
Texture2D<float2> colors;
Texture2D<float> depths;
SamplerState nearest;
SamplerComparisonState closer;
RWStructuredBuffer<float4> results;

[numthreads(1, 1, 1)]
void main() {
    float2 at = float2(1.0 / 3, 0.5);
    results[0] = colors.GatherRed(nearest, at, int2(results[0].xy));
    results[1] = colors.Gather(nearest, at);
    results[2] = colors.GatherGreen(nearest, at);
    results[3] = colors.Gather(nearest, at, int2(1, 0));
    results[4] = depths.GatherCmp(closer, float2(0.5, 0.5), 0.5);
}
