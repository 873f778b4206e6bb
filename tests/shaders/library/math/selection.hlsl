//@ dxc -T cs_6_0 -E main -HV 2021
//@ buffer x: i32 0 5 -1
//@ buffer results: i32 0*15
//@ expect results: i32 2 1 1   7 5 -1   0 1 0   1 1 1   1 0 1
StructuredBuffer<int> x;
RWStructuredBuffer<int> results;

void put(int at, int3 v) { results[at] = v.x; results[at + 1] = v.y; results[at + 2] = v.z; }

[numthreads(1, 1, 1)]
void main() {
    int3 v = int3(x[0], x[1], x[2]);
    put(0, select(v, 1, 2));
    put(3, select(v != 0, v, 7));
    put(6, and(v, v > 0));
    put(9, or(v, v == 0));
    put(12, int3(any(v), all(v), all(int2x2(v.yz, v.zy))));
}
