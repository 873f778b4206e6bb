//@ dxc -T cs_6_0
[[vk::ext_builtin_input(/* NumWorkgroups */ 24)]] static const float3 groups; //~ error V0704 holds `uint3`
[[vk::ext_instruction(/* OpIsFinite */ 158)]] bool isFinite(float x);
RWStructuredBuffer<float> values;
[numthreads(1, 1, 1)] void main() { //~ error V0705 DepthReplacing
    vk::ext_execution_mode(/* DepthReplacing */ 12);
    values[0] = groups.x;
    values[1] = isFinite(values[2]); //~ error V0708 Kernel
}
