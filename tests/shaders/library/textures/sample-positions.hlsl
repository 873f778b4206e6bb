// The standard patterns, which `GetSamplePosition` gives for an image's sample count.
//@ dxc -T cs_6_0 -E main
//@ buffer results: i32 0*62
//@ expect results: i32 0 0   4 4 -4 -4   -2 -6 6 -2 -6 2 2 6   1 -3 -1 3 5 1 -3 -5 -5 5 -7 -1 3 7 7 -7
//@+ 1 1 -1 -3 -3 2 4 -1 -5 -2 2 5 5 3 3 -5 -2 6 0 -7 -4 -6 -6 4 -8 0 7 -4 6 7 -7 -8
RWStructuredBuffer<int2> results;

[numthreads(31, 1, 1)]
void main(uint i : SV_GroupIndex) {
    uint count = 1u << firstbithigh(i + 1);
    results[i] = int2(16 * __standardSamplePosition(count, i + 1 - count));
}
