// Two functions with the same decoration both keep it.
//@ dxc -T cs_6_0 -E main
//@ slangc -entry main -stage compute
//@ count 2: RelaxedPrecision
//@ has: OpCapability Int8
//@ has: OpExtension "SPV_KHR_shader_clock"
RWStructuredBuffer<float> values;

[[vk::ext_decorate(0)]] [[vk::ext_capability(39)]] [noinline]
float twice(float x) { return x * 2; }

[[vk::ext_decorate(0)]] [[vk::ext_extension("SPV_KHR_shader_clock")]] [noinline]
float thrice(float x) { return x * 3; }

[numthreads(1, 1, 1)]
void main() { values[0] = twice(values[0]) + thrice(values[1]); }
