// Loose data takes the first free binding, wherever it is declared. A parameter block takes the next free set.
//@ slangc -entry main -stage compute
//@ buffer 0.0: u32 1
//@ buffer 0.1: u32 2
//@ buffer 0.2: u32 0*6
//@ buffer 2.0: u32 3
//@ buffer 2.1: u32 4
//@ buffer 3.0: u32 5
//@ push: u32 6
//@ expect 0.2: u32 2 1 3 4 5 6
struct Inner { StructuredBuffer<uint> values; }
struct Outer {
    uint plain;
    ParameterBlock<Inner> inner;
    StructuredBuffer<uint> values;
}

StructuredBuffer<uint> first;
uniform uint loose;
ParameterBlock<Outer> outer;
[[vk::binding(0, 1)]] Texture2D unused;

[numthreads(1, 1, 1)]
void main(uniform uint pushed, uniform RWStructuredBuffer<uint> results) {
    results[0] = first[0];
    results[1] = loose;
    results[2] = outer.plain;
    results[3] = outer.values[0];
    results[4] = outer.inner.values[0];
    results[5] = pushed;
}
