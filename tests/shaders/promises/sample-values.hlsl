//@ dxc -T cs_6_0 -E main
//@ slangc -entry main -stage compute
//@ texture image r32f 2x2 levels 2: f32 1 2 3 4 9
//@ texture depths d32f 2x1: f32 0.25 0.75
//@ sampler s: linear
//@ sampler closer: less
//@ buffer results: f32 0*5
//@ expect results: f32 2.5 9 9 0 1
Texture2D<float> image;
Texture2D<float> depths;
SamplerState s;
SamplerComparisonState closer;
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main() {
    results[0] = image.SampleLevel(s, float2(0.5, 0.5), 0);
    results[1] = image.SampleLevel(s, float2(0.5, 0.5), 1);
    results[2] = image.SampleGrad(s, float2(0.5, 0.5), float2(1, 0), float2(0, 1));
    results[3] = depths.SampleCmpLevelZero(closer, float2(0.25, 0.5), 0.5);
    results[4] = depths.SampleCmpLevelZero(closer, float2(0.25, 0.5), 0.5, int2(1, 0));
}
