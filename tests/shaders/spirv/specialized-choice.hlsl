//@ dxc -T cs_6_0 -E main
//@ constant 0: u32 0
//@ buffer result: u32 0
//@ expect result: u32 4
[[vk::constant_id(0)]] const bool wide = true;
[[vk::constant_id(1)]] const uint count = 8;
static const uint length = wide && count > 0 ? count * 2 : count >> 1;
groupshared uint cells[length];
RWStructuredBuffer<uint> result;

[numthreads(1, 1, 1)] void main() {
    for (uint i = 0; i < length; i++) cells[i] = i + 1;
    result[0] = cells[length - 1];
}
