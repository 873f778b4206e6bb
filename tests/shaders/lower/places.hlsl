//@ dxc -T cs_6_0 -E main
//@ buffer results: i32 0*64
//@ expect results: i32 1 11 4 3 2 1 9 3 2 8 7 5 6 30 20 2 -3 31 100 4
#include "support/put.hlsli"

struct Bits { int low : 3; uint middle : 5; uint high : 24; };

[numthreads(1, 1, 1)]
void main() {
    int values[3] = { 10, 20, 30 };
    int i = opaque(0);
    values[i++] += 1;
    put(i); put(values[0]);

    int4 v = int4(1, 2, 3, 4);
    v.wzyx = v;
    put(v.x); put(v.y); put(v.z); put(v.w);
    v.xw.yx = int2(8, 9);
    put(v.x); put(v.y); put(v.z); put(v.w);

    int2x2 m = { 1, 5, 3, 4 };
    m._m11_m00 = int2(6, 7);
    put(m[0][0]); put(m[0][i]); put(m[i][i]);

    int1x3 row = { 10, 20, 30 };
    int3x1 column = { 10, 20, 30 };
    put(row[0][i + 1]); put(column[i][0]);
    int1 single = 2;
    put(single[0]);

    Bits bits = (Bits)0;
    bits.high = 100;
    bits.low = opaque(5);
    bits.middle = opaque(-1);
    put(bits.low); put(bits.middle); put(bits.high);

    ++(++i) += 1;
    put(i);
}
