//@ dxc -T cs_6_0 -E main -fspv-target-env=vulkan1.1
//@ slangc -entry main -stage compute
//@ buffer x: i32 3 -1 2 5
//@ buffer results: i32 0*40
//@ expect results: i32 9*4   -30*4   -1*4   5*4   -1*4   0 3 2 4   1 3 -3 -6   3*4   0 1 1 2   18*4
StructuredBuffer<int> x;
RWStructuredBuffer<int> results;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    int mine = x[i];
    results[i] = WaveActiveSum(mine);
    results[4 + i] = int(WaveActiveProduct(float(mine)));
    results[8 + i] = WaveActiveMin(mine);
    results[12 + i] = WaveActiveMax(int2(0, mine)).y;
    results[16 + i] = int(WaveActiveMax(uint(mine)));
    results[20 + i] = WavePrefixSum(mine);
    results[24 + i] = WavePrefixProduct(mine);
    results[28 + i] = int(WaveActiveCountBits(mine > 0));
    results[32 + i] = int(WavePrefixCountBits(mine > 0));
    results[36 + i] = int(WaveActiveSum(float2x2(0, 1, 2 * mine, 3))[1][0]);
}
