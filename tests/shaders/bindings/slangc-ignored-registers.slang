// Where one class of registers has a shift, the registers of the others count for nothing.
//@ slangc -entry main -stage compute -fvk-t-shift 10 all
//@ buffer 0.0: u32 0*5
//@ buffer 0.1: u32 1
//@ buffer 0.14: u32 2
//@ buffer 0.15: u32 3
//@ buffer 1.0: u32 4
//@ buffer 1.1: u32 5
//@ expect 0.0: u32 1 2 3 4 5
struct Pair { StructuredBuffer<uint> first; StructuredBuffer<uint> second; }
struct Mixed { uint plain; StructuredBuffer<uint> values; }

RWStructuredBuffer<uint> results : register(u7); //~ warning V0613 none for its class
cbuffer Constants : register(b8) { uint constant; } //~ warning V0613 none for its class
Pair pair : register(t4) : register(t20); //~ warning V0613 only the first counts
ParameterBlock<Mixed> block : register(space3); //~ warning V0613 it has no number

[numthreads(1, 1, 1)]
void main() {
    results[0] = constant;
    results[1] = pair.first[0];
    results[2] = pair.second[0];
    results[3] = block.plain;
    results[4] = block.values[0];
}
