//@ slangc -entry run -stage compute -target glsl
//@ slangc -entry run -stage compute -target hlsl
//@ buffer values: u32 1 0 0 0
//@ buffer tables: u32 10
//@ buffer tables: u32 20
//@ expect values: u32 1 0 20 10
//@ count 1: tables[...on...niform
// The mark reaches the index through a call and a sum. The index that has none stays plain.
RWStructuredBuffer<uint> values;
StructuredBuffer<uint> tables[2];

uint choice() { return NonUniformResourceIndex(values[0]); }

[numthreads(1, 1, 1)]
void run() {
    values[2] = tables[choice() + values[1]][0];
    values[3] = tables[values[1]][0];
}
