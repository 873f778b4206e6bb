//@ dxc -T cs_6_0
//@ buffer io: f32 1 0*4
//@ expect io: f32 1 7 10 5 11
RWStructuredBuffer<float> io;

[numthreads(1, 1, 1)]
void main() {
    float2x2 m = float2x2(io[0], 2, 3, 4);
    float4 v = float4(io[0], 2, 30, 40);
    float2 row = mul(v, m);
    float2 column = mul(m, v);
    io[1] = row.x;
    io[2] = row.y;
    io[3] = column.x;
    io[4] = column.y;
}
