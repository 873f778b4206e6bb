//@ dxc -T cs_6_7 -E main -fspv-target-env=vulkan1.2
//@ buffer x: i32 3 -1 2 5
//@ buffer results: i32 0*32
//@ expect results: i32 3*4   5 2 -1 3   1 0 0 0   13*4   -1 3 5 2   2 5 3 -1   1*4   2*4
StructuredBuffer<int> x;
RWStructuredBuffer<int> results;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    int mine = x[i];
    results[i] = WaveReadLaneFirst(mine);
    results[4 + i] = WaveReadLaneAt(mine, 3 - WaveGetLaneIndex());
    results[8 + i] = WaveIsFirstLane();
    results[12 + i] = WaveActiveBallot(mine > 0).x;
    results[16 + i] = QuadReadAcrossX(mine);
    results[20 + i] = QuadReadAcrossY(mine);
    results[24 + i] = QuadAny(mine < 0) + 2 * QuadAll(mine < 0);
    results[28 + i] = dot(int2(WaveActiveAllEqual(int2(mine, x[0]))), int2(1, 2));
}
