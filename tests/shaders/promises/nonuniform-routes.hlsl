// The mark follows the index through arithmetic, a field, an array, a static, a call and a loop.
//@ dxc -T cs_6_0 -E main
//@ slangc -entry main -stage compute
//@ texture table r32f 1x1: f32 10
//@ texture table r32f 1x1: f32 20
//@ sampler s: nearest
//@ buffer results: f32 0*2
//@ expect results: f32 30 30
//@ has: OpCapability SampledImageArrayNonUniformIndexing
//@ count 3: OpDecorate...NonUniform
Texture2D<float> table[2];
SamplerState s;
RWStructuredBuffer<float> results;

struct Choice { uint slots[2]; };
static Choice choice;

float fetch(uint slot) { return table[slot].SampleLevel(s, float2(0.5, 0.5), 0); }

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
    choice.slots[1] = 1 - NonUniformResourceIndex(i);
    uint slot = choice.slots[1];
    [loop] for (uint turn = 0; turn < 2; turn++) {
        results[i] += fetch(slot);
        slot ^= 1;
    }
}
