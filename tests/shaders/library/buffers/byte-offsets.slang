//@ buffer words: u32 5 0 0 0
//@ expect words: u32 5 10 1 1
RWByteAddressBuffer words;
void twice<B : IRWPhysicalBuffer>(B buffer) { buffer.StoreByteOffset(4, 2 * buffer.LoadByteOffset<uint>(0)); }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
    twice(words);
    words.Store(8, uint(__isVector<float2>() && !__isVector<float>()));
    words.Store(12, uint(__type_equals<size_t, uintptr_t>() && !__type_equals<int, uint>()));
}
