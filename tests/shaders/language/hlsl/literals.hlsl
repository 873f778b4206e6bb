// A literal with no suffix takes the type of what it meets, and loses no precision on the way.
//@ dxc -T cs_6_2 -E main -enable-16bit-types
//@ buffer io: u32 3 0*9
//@ expect io: u32 3 2 8 1 2 1 0xffffffff 4 1 7
RWStructuredBuffer<uint> io;

uint kind(float x) { return 1; }
uint kind(int x) { return 2; }
uint kind(uint x) { return 3; }

[numthreads(1, 1, 1)]
void main() {
    half h = io[0];
    double d = io[0];
    io[1] = sizeof(h * 2.0);
    io[2] = sizeof(d + 1);
    io[3] = d * 0.1 == 3.0l * 0.1l;
    io[4] = kind(1);
    io[5] = kind(1.5);
    io[6] = -1;
    io[7] = uint((1 << 34) >> 32);
    uint64_t wide = io[0] > 1 ? 0x100000000 : 0;
    io[8] = uint(wide >> 32);
    io[9] = 7 / 2 * 2.0 + 1;
}
