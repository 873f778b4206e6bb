// The error is at the user's own call, at every optimisation level.
//@ dxc -T cs_6_0 -E main
//@ dxc -T cs_6_0 -E main -O3
//@ slangc -entry main -stage compute
Texture2D<float> image;
SamplerState s;
RWStructuredBuffer<float> results;

float tap(int2 offset) {
    return image.SampleLevel(s, float2(0.5, 0.5), 0, offset); //~ error V0500 constant
}

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) { results[i] = tap(int2(1, 0)) + tap(int2(i, 0)); }
