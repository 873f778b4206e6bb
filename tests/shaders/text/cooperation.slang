//@ slangc -entry run -stage compute -target glsl
//@ slangc -entry run -stage compute -target hlsl
//@ slangc -entry run -stage compute -target wgsl
//@ slangc -entry run -stage compute -target cpp
//@ slangc -entry run -stage compute -target cuda
//@ buffer results: u32 0*10
//@ dispatch: 2
//@ expect results: u32 3 2 1 0 13 12 11 10 12 7
// Group-shared memory, barriers and atomics.
RWStructuredBuffer<uint> results;
groupshared uint passed[4];
groupshared uint total;

[numthreads(4, 1, 1)]
void run(uint lane : SV_GroupIndex, uint group : SV_GroupID) {
    if (lane == 0) total = 0;
    passed[lane] = group * 10 + lane;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(total, lane);
    GroupMemoryBarrierWithGroupSync();
    results[group * 4 + lane] = passed[3 - lane];
    if (lane == 0) InterlockedAdd(results[8], total);
    InterlockedCompareStore(results[9], 0, 7);
}
