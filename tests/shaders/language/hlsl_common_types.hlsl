//@ dxc -T cs_6_2 -enable-16bit-types
//@ buffer io: i32 -8 2 0*6
//@ expect io: i32 -8 2 0 2147483644 0 4 5 6
RWStructuredBuffer<int> io;

[numthreads(1, 1, 1)]
void main() {
    int negative = io[0];
    uint16_t narrow = io[1];
    // An unsigned operand makes the operation unsigned, though it is the narrower.
    io[2] = negative < narrow;
    io[3] = negative / narrow;
    io[4] = (int64_t)negative < (uint)narrow;
    // A number is one condition for whole vectors.
    int3 chosen = select(negative & 1, int3(1, 2, 3), int3(4, 5, 6));
    io[5] = chosen.x;
    io[6] = chosen.y;
    io[7] = chosen.z;
}
