// Direct3D packs after the last element of an array, and gives each column of a one-row matrix a register.
//@ dxc -T cs_6_0 -E main -fvk-use-dx-layout
//@ dxc -T cs_6_0 -E main -fvk-use-dx-layout -fspv-target-env=vulkan1.2 -Zpr
//@ buffer c: f32 1 0 0 0  2 3 0 0  4 0 0 0  5 0 0 0  6 7 8 0  9 10 11 12
//@ buffer result: f32 0*8
//@ expect result: f32 2 3 4 5 6 8 5 11
struct Data { float list[2]; float packed; column_major float1x3 spread; float2 after; row_major float1x4 row; };
ConstantBuffer<Data> c;
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main() {
    float1x3 whole = c.spread;
    float all[8] = { c.list[1], c.packed, whole, c.after.y, c.spread[0][uint(c.list[0])], c.row._13 };
    for (int i = 0; i < 8; i++) result[i] = all[i];
}
