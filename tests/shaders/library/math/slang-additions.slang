//@ buffer x: f32 1 -3 2
//@ buffer results: u32 0*12
//@ expect results: f32 -1 u32 0x3f800001 0x80000001 f32 1 -3 4   u32 0xb 0xfffffff8 0xabc5ef 0xff0000ff f32 1 0
StructuredBuffer<float> x;
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)]
void main() {
    float a = x[0], b = x[1], c = x[2];
    results[0] = asuint(copysign(a, b));
    results[1] = asuint(nextafter(a, c));
    results[2] = asuint(nextafter(a - 1, b));
    results[3] = asuint(median3(a, b, c));
    results[4] = asuint(min3(a, b, c));
    results[5] = asuint(fdim(a, b));
    uint four = uint(c * c);
    results[6] = bitfieldExtract(0xabcu, four, four);
    results[7] = uint(bitfieldExtract(0x80, four, four));
    results[8] = bitfieldInsert(0xabcdefu, 0x35u, 8, four);
    results[9] = packUnorm4x8(float4(a, b, 0, c));
    results[10] = asuint(unpackUnorm4x8ToFloat(results[9]).x);
    results[11] = asuint(unpackUnorm4x8ToFloat(results[9]).y);
}
