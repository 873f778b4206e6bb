// A count of 16 bits does not narrow the literal that it shifts.
//@ dxc -T cs_6_2 -E main -enable-16bit-types
//@ buffer counts: u16 20 4
//@ buffer results: i32 0*3
//@ expect results: i32 1048576 65536 -1
StructuredBuffer<uint16_t> counts;
RWStructuredBuffer<int> results;

[numthreads(1, 1, 1)]
void main() {
    results[0] = 1 << counts[0];
    results[1] = 0x100000 >> int16_t(counts[1]);
    results[2] = -16 >> counts[1];
}
