//@ dxc -T cs_6_0 -E main
//@ slangc -entry main -stage compute
//@ buffer signedWords: i32 0 0 0
//@ buffer words: u32 5 0xff 0 0 7 0 0
//@ buffer bytes: u32 1 9
//@ texture image r32ui 2x1: u32 0 100
//@ expect signedWords: i32 6 -2 1
//@ expect words: u32 0xffffffff 0xf0 15 0 8 1 10
//@ expect bytes: u32 9 2
//@ expect image: u32 2 102
RWStructuredBuffer<int> signedWords;
RWStructuredBuffer<uint> words;
RWByteAddressBuffer bytes;
RWTexture2D<uint> image;
groupshared uint total;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    if (i == 0) total = 0;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(signedWords[0], int(i));
    InterlockedMin(signedWords[1], int(i) - 2);
    InterlockedMax(signedWords[2], int(i) - 2);
    InterlockedMax(words[0], i - 1);
    InterlockedAnd(words[1], ~(1u << i));
    InterlockedOr(words[2], 1u << i);
    InterlockedXor(words[3], 3u);
    uint old;
    InterlockedCompareExchange(words[4], 7u, 8u, old);
    if (old == 7) InterlockedAdd(words[5], 1u);
    InterlockedAdd(total, i + 1);
    InterlockedAdd(image[uint2(i & 1, 0)], 1u);
    bytes.InterlockedAdd(0, 2);
    bytes.InterlockedMin(4, i + 2);
    GroupMemoryBarrierWithGroupSync();
    words[6] = total;
}
