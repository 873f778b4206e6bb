// Each element of an array of structs has its own bindings.
//@ dxc -T cs_6_0 -E main
//@ buffer 0: u32 10
//@ buffer 3: u32 0
//@ expect 3: u32 11
struct Pair {
    StructuredBuffer<uint> source;
    RWStructuredBuffer<uint> target;
};
Pair pairs[2];

[numthreads(1, 1, 1)]
void main() { pairs[1].target[0] = pairs[0].source[0] + 1; }
