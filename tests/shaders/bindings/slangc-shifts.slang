// A class with a shift is numbered on its own, even where no register is written.
//@ slangc -entry main -stage compute -fvk-t-shift 10 all -fvk-u-shift 20 all
//@ buffer 11: u32 1
//@ buffer 10: u32 2
//@ buffer 3: u32 4
//@ buffer 20: u32 0
//@ expect 20: u32 7
StructuredBuffer<uint> implicit;
StructuredBuffer<uint> explicit : register(t0);
[[vk::binding(3)]] StructuredBuffer<uint> unshifted;
RWStructuredBuffer<uint> sum;

[numthreads(1, 1, 1)]
void main() { sum[0] = implicit[0] + explicit[0] + unshifted[0]; }
