// With no shift at all, most registers are bindings.
//@ slangc -entry main -stage compute
//@ has: OpDecorate %results Binding 7
//@ has: OpDecorate %combined Binding 0
//@ has: OpDecorate %passed Binding 1
//@ has: OpDecorate %block DescriptorSet 3
struct Plain { float scale; }

RWStructuredBuffer<float4> results : register(u7);
Sampler2D combined : register(t5); //~ warning V0613 a combined sampler
ParameterBlock<Plain> block : register(b0, space3);

[numthreads(1, 1, 1)]
void main(uniform Texture2D passed : register(t9)) { //~ warning V0613 parameter of an entry point
    results[0] = combined.SampleLevel(float2(0), 0) * passed.Load(int3(0)) * block.scale;
}
