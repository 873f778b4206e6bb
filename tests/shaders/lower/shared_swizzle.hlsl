//@ dxc -T cs_6_0 -E main
//@ buffer values: u32 0*4
//@ expect values: u32 1 3 2 4
// Each invocation owns two elements, so neither may write the whole vector.
RWStructuredBuffer<uint4> values;

[numthreads(2, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    if (lane == 0) values[0].xz = uint2(1, 2);
    else values[0].yw = uint2(3, 4);
}
