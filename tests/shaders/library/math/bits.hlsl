// Vulkan counts and finds bits only in 32-bit integers; the other widths are built from those.
//@ dxc -T cs_6_2 -E main -enable-16bit-types
//@ buffer x: u32 0x00f00100 0x00000030 0
//@ buffer results: i32 0*20
//@ expect results: i32 5 8 23 0x00800f00   7 8 37 0x0c000000   36 -1 -1 37   15 0 8 0x0080   -1 -1 23 8
StructuredBuffer<uint> x;
RWStructuredBuffer<uint4> results;

[numthreads(1, 1, 1)]
void main() {
    uint word = x[0], zero = x[2];
    uint64_t wide = uint64_t(x[1]) << 32 | word;
    int16_t negative = ~int16_t(word);
    results[0] = uint4(countbits(word), firstbitlow(word), firstbithigh(word), reversebits(word));
    results[1] = uint4(countbits(wide), firstbitlow(wide), firstbithigh(wide), uint(reversebits(wide)));
    results[2] = uint4(firstbitlow(wide - word), firstbitlow(uint64_t(zero)), firstbithigh(uint64_t(zero)),
                       firstbithigh(int64_t(~wide)));
    results[3] = uint4(countbits(negative), firstbitlow(negative), firstbithigh(negative), reversebits(uint16_t(word)));
    results[4] = uint4(firstbitlow(zero), firstbithigh(~int(zero)), firstbithigh(~int2(word, 256)));
}
