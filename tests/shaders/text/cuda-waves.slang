//@ slangc -entry run -stage compute -target cuda
//@ buffer values: i32 5 -3 8 -3 0*28
//@ expect values: i32 5 -3 8 -3  7 7 7 7  2147483647 5 -3 -3  1 10 4 10  5 -3 13 -6  -3 5 -3 8  1 3 7 15  -2147483648 5 5 8
RWStructuredBuffer<int> values;

[numthreads(4, 1, 1)]
void run(uint lane : SV_GroupIndex) {
    int own = values[lane];
    values[4 + lane] = WaveActiveSum(own);
    values[8 + lane] = WavePrefixMin(own);
    values[12 + lane] = WaveMatch(own).x;
    values[16 + lane] = WaveMultiPrefixInclusiveSum(own, WaveMatch(lane % 2));
    values[20 + lane] = WaveClusteredRotate(own, 1, 2);
    values[24 + lane] = WaveGetLaneLeMask().x;
    values[28 + lane] = WavePrefixMax(own);
}
