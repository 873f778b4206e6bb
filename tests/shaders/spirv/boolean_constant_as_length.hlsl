//@ dxc -T cs_6_0 -E main
//@ buffer results: u32 5 0
//@ expect results: u32 5 5
[[vk::constant_id(0)]] const bool isUsed = true;
groupshared uint cells[isUsed];
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) { cells[i] = results[0]; results[1] = cells[0]; }
