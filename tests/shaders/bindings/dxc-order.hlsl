// Explicit bindings come first, then shifted registers, and the rest fill the gaps in order.
//@ dxc -T cs_6_0 -E main -fvk-t-shift 10 0 -fvk-t-shift 20 all
//@ buffer 0.0: u32 1
//@ buffer 0.2: u32 2
//@ buffer 0.1: u32 3
//@ buffer 0.13: u32 4
//@ buffer 1.23: u32 5
//@ buffer 0.3: u32 0*5
//@ expect 0.3: u32 1 2 3 4 5
StructuredBuffer<uint> first;
uint loose;
[[vk::binding(1)]] StructuredBuffer<uint> chosen : register(t7);
StructuredBuffer<uint> inSpaceZero : register(t3);
StructuredBuffer<uint> inSpaceOne : register(t3, space1);
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)]
void main() {
    results[0] = first[0];
    results[1] = loose;
    results[2] = chosen[0];
    results[3] = inSpaceZero[0];
    results[4] = inSpaceOne[0];
}
