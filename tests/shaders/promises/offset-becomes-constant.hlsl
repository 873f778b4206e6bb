// An offset need only be constant after inlining, unrolling and folding.
//@ dxc -T cs_6_0 -E main
//@ slangc -entry main -stage compute
//@ texture image r32f 3x1: f32 1 20 300
//@ sampler s: nearest
//@ buffer results: f32 0
//@ expect results: f32 321
//@ count 3: OpImageSampleExplicitLod
Texture2D<float> image;
SamplerState s;
RWStructuredBuffer<float> results;

float tap(int2 offset) { return image.SampleLevel(s, float2(0.5, 0.5), 0, -offset); }

[numthreads(1, 1, 1)]
void main() {
    [unroll] for (int x = -1; x <= 1; x++) results[0] += tap(int2(x, 0));
}
