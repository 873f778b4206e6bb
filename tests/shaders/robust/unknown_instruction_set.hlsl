//@ dxc -T cs_6_0 -E main
[[vk::ext_instruction(1, "SPV_AMD_no_such_set")]] float least(float a, float b);
RWStructuredBuffer<float> io;

[numthreads(1, 1, 1)] void main() { io[0] = least(io[0], io[1]); } //~ error V0700 no set of instructions
