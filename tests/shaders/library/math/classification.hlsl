//@ dxc -T cs_6_0 -E main
//@ buffer x: f32 1 inf nan 0x00000001
//@ buffer results: u32 0*16
//@ expect results: u32 0 0 1 0   0 1 0 0   1 0 0 1   1 0 0 0
StructuredBuffer<float4> x;
RWStructuredBuffer<uint4> results;

[numthreads(1, 1, 1)]
void main() {
    results[0] = isnan(x[0]);
    results[1] = isinf(x[0]);
    results[2] = isfinite(x[0]);
    results[3] = isnormal(x[0]);
}
