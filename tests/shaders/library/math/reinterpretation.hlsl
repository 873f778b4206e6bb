//@ dxc -T cs_6_2 -E main -enable-16bit-types
//@ slangc -entry main -stage compute
//@ buffer x: f32 1 -2
//@ buffer results: u32 0*12
//@ expect results: u32 0x3f800000 0xc0000000   0x3c00 0xc000   f32 1 -2   u32 0 0xc0000000   f32 -2 1   u32 0x3c00 f32 -2
StructuredBuffer<float2> x;
RWStructuredBuffer<uint2> results;

[numthreads(1, 1, 1)]
void main() {
    float2 v = x[0];
    results[0] = asuint(v);
    results[1] = f32tof16(v);
    results[2] = asuint(f16tof32(results[1]));
    uint low, high;
    asuint(double(v.y), low, high);
    results[3] = uint2(low, high);
    results[4] = uint2(asuint(float(asdouble(low, high))), asuint(asfloat(asint(v.x))));
    results[5] = uint2(asuint16(half(v.x)), asuint(float(asfloat16(uint16_t(results[1].y)))));
}
