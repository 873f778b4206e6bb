//@ dxc -T cs_6_0 -E main
//@ slangc -entry main -stage compute
//@ buffer source: u32 1 2 3 4 5 f32 0.5
//@ buffer target: u32 0*12
//@ expect target: u32 2   1 2   3 4 5   5 f32 1   u32 24 48 f32 0.5 0.5
struct Pair { uint count; float weight; };
ByteAddressBuffer source;
RWByteAddressBuffer target;

[numthreads(1, 1, 1)]
void main() {
    target.Store(0, source.Load(4));
    target.Store2(4, source.Load2(0));
    target.Store3(12, source.Load3(8));
    Pair pair = source.Load<Pair>(16);
    pair.weight *= 2;
    target.Store<Pair>(24, pair);
    uint2 sizes;
    source.GetDimensions(sizes.x);
    target.GetDimensions(sizes.y);
    target.Store2(32, sizes);
    target.Store(40, source.Load<float>(20).xx);
}
