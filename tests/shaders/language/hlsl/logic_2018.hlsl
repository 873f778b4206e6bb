// Before HLSL 2021, both sides are evaluated, and the operators take vectors.
//@ dxc -T cs_6_0 -E main -HV 2018
//@ buffer io: i32 0*4
//@ expect io: i32 3 1 20 4
RWStructuredBuffer<int> io;

[numthreads(1, 1, 1)]
void main() {
    int count = 0;
    bool never = io[0] > 0 && count++ > 0;
    int either = never ? count++ : count++;
    io[0] = count;
    int2 chosen = bool2(true, false) || bool2(false, false) ? int2(1, 2) : int2(10, 20);
    io[1] = chosen.x;
    io[2] = chosen.y;
    for (int i = 0; i < 4; i++) {}
    io[3] = i;
}
