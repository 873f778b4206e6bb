//@ dxc -T cs_6_0
//@ buffer values: u32 3 4
//@ expect values: u32 7 4
[[vk::ext_type_def(0, /* OpTypeInt */ 21)]] void defineInt([[vk::ext_literal]] int bits, [[vk::ext_literal]] int sign);
[[vk::ext_instruction(/* OpIAdd */ 128)]] vk::ext_type<0> add(uint a, uint b);
[[vk::ext_instruction(/* OpBitcast */ 124)]] vk::ext_result_id<uint> bitsOf(vk::ext_type<0> x);
RWStructuredBuffer<uint> values;
[numthreads(1, 1, 1)] void main() {
    defineInt(32, 1);
    values[0] = bitsOf(add(values[0], values[1]));
}
