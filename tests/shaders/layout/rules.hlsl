// The offsets of one struct under DXC's default rules for a constant buffer.
//@ dxc -T cs_6_0 -E main
//@ has: OpMemberDecorate ... 1 Offset 4
//@ has: OpMemberDecorate ... 2 Offset 16
//@ has: OpMemberDecorate ... 3 Offset 32
//@ has: OpMemberDecorate ... 4 Offset 80
//@ buffer c: f32 1 2 3 4  5 6 0 0  7 8 0 0  9 10 0 0  11 12 0 0  13 0 0 0  14 0 0 0
//@ buffer result: f32 0*6
//@ expect result: f32 4 6 9 8 12 14
struct Inner { float2 v; };
struct Data { float a; float3 b; Inner inner; float2x3 m; float list[2]; };
ConstantBuffer<Data> c;
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main() {
    Data copy = c;
    result[0] = copy.b.z;
    result[1] = copy.inner.v.y;
    result[2] = copy.m[0][1];
    result[3] = c.m[1][0];
    result[4] = c.m[1].z;
    result[5] = copy.list[uint(c.a)];
}
