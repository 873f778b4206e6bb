//@ dxc -T cs_6_2 -E main -enable-16bit-types
//@ buffer source: u16 1 2 f32 3 f64 4 f32 5 6 7 8
//@ buffer target: u32 0*8 u16 9*4
//@ expect target: u16 2 1 f32 6 f64 5 f32 5 7 6 8 u16 9 0 1 9
struct Mixed { uint16_t2 small; float plain; double wide; float2x2 m; };
ByteAddressBuffer source;
RWByteAddressBuffer target;

[numthreads(2, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    // Neighbouring halves of words, from different invocations.
    target.Store<uint16_t>(34 + 2 * i, uint16_t(i));
    if (i > 0) return;
    Mixed value = source.Load<Mixed>(0);
    value.small = value.small.yx;
    value.plain = value.m[1][0];
    value.wide += 1;
    value.m = transpose(value.m);
    target.Store(0, value);
}
