// A flattened array has a binding for each element, and can still be indexed at run time.
//@ dxc -T cs_6_0 -E main -fspv-flatten-resource-arrays
//@ buffer 0: u32 10
//@ buffer 1: u32 20
//@ buffer 2: u32 30
//@ buffer 3: u32 2
//@ expect 3: u32 50
StructuredBuffer<uint> sources[3];
RWStructuredBuffer<uint> io;

[numthreads(1, 1, 1)]
void main() { io[0] = sources[io[0]][0] + sources[1][0]; }
