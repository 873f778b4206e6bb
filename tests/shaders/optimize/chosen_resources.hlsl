// Resources that a branch, a loop or an index into a local array chooses.
//@ dxc -T cs_6_0 -E main -fspv-target-env=vulkan1.2
//@ buffer a: u32 10 11 12 13
//@ buffer b: u32 20 21 22 23
//@ buffer pool: u32 30 31 32 33
//@ buffer pool: u32 40 41 42 43
//@ buffer results: u32 0*16
//@ expect results: u32 10 21 12 23  30 41 42 43  20 11 32 23  10 21 12 23
//@ expect a: u32 10 11 12 13
StructuredBuffer<uint> a, b, pool[2];
RWStructuredBuffer<uint> results;

StructuredBuffer<uint> pick(uint i) {
    if (i % 2 == 0) return a;
    return b;
}

struct Cursor {
    StructuredBuffer<uint> source;
    uint at;
};

[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    results[i] = pick(i)[i];

    StructuredBuffer<uint> sameRoot = pool[0];
    if (i > 0) sameRoot = pool[NonUniformResourceIndex(1)];
    results[4 + i] = sameRoot[i];

    StructuredBuffer<uint> local[3] = { b, a, pool[0] };
    results[8 + i] = local[i % 3][i];

    Cursor cursor = { a, 0 }, other = { b, 0 };
    for (uint step = 0; step < i; step++) {
        Cursor swapped = cursor;
        cursor = other;
        other = swapped;
        cursor.at = step + 1;
    }
    results[12 + i] = cursor.source[cursor.at];
}
