//@ dxc -T cs_6_0 -E main
//@ buffer results: i32 0*64
//@ expect results: i32 7 10 15 22 3 1 0 32 15 4 5 3
#include "support/put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    int2x2 m = { opaque(1), 2, 3, 4 };
    int2x2 square = mul(m, m);
    put(square._11); put(square._12); put(square._21); put(square._22);
    put(transpose(m)[0][1]);
    put(any(m > 3)); put(all(m > 1));

    float1x3 row = { opaque(1), 2, 3 };
    float3x1 column = { 4, 5, 6 };
    put(mul(row, column)._11);
    put(mul(column, row)._23);

    float3x3 big = { opaque(1), 2, 3, 4, 5, 6, 7, 8, 9 };
    float2x2 corner = (float2x2)big;
    put(corner._21); put(abs(-corner)._22);
    put(((int4)m).z);
}
