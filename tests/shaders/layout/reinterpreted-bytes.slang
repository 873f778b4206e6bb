// `reinterpret` and `createDynamicObject` read the scalar layout, with matrices in their order; `bit_cast` goes by rows.
//@ slangc -conformance Scaled:IValue=1
//@ buffer words: u32 1 2 3 4 5 6 7 8
//@ buffer results: u32 0*7
//@ expect results: u32 3 6 2 6 3 5 3
struct Matrices { float2x2 plain; row_major float2x2 byRows; }
struct Wide { uint low; uint64_t high; }
struct Nested { uint first; Wide wide; }
struct Words { uint items[8]; }

[anyValueSize(32)] interface IValue { uint get(); }
struct Scaled : IValue {
    float2x2 scale;
    uint get() { return asuint(scale[0][1]); }
}

StructuredBuffer<Words> words;
RWStructuredBuffer<uint> results;

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    let declared = reinterpret<Matrices>(words[0]);
    results[0] = asuint(declared.plain[0][1]);
    results[1] = asuint(declared.byRows[0][1]);
    let cast = bit_cast<Matrices>(words[0]);
    results[2] = asuint(cast.plain[0][1]);
    results[3] = asuint(cast.byRows[0][1]);
    let nested = reinterpret<Nested>(words[0]);
    results[4] = nested.wide.low;
    results[5] = uint(nested.wide.high);
    results[6] = createDynamicObject<IValue>(1, words[0]).get();
}
