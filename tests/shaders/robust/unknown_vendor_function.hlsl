//@ dxc -T cs_6_0
[[vk::ext_extension("SPV_AMD_shader_trinary_minmax")]]
[[vk::ext_instruction(10, "SPV_AMD_shader_trinary_minmax")]]
float least(float a, float b, float c);
RWStructuredBuffer<float> io;

[numthreads(1, 1, 1)] void main() { io[0] = least(io[0], io[1], io[2]); } //~ error V0701 has no function 10
