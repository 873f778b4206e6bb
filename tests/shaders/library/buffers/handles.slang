// A handle is laid out as a `uint2`, and converts to its resource.
//@ slangc -entry main -stage compute -bindless-space-index 1
//@ buffer 0: u32 0 0 1 0
//@ buffer 1.2: u32 7
//@ buffer 1.2: u32 0
//@ expect 1.2: u32 7
//@ expect 1.2: u32 8
uniform RWStructuredBuffer<uint>.Handle source;
uniform RWStructuredBuffer<uint>.Handle target;

[numthreads(1, 1, 1)]
void main() {
    RWStructuredBuffer<uint> written = target;
    written[0] = source[0] + uint2(target).x;
}
