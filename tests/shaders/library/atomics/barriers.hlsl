//@ dxc -T cs_6_8 -E main
//@ has: OpMemoryBarrier %uint_2 %uint_264
//@ has: OpMemoryBarrier %uint_1 %uint_2120
//@ has: OpControlBarrier %uint_2 %uint_1 %uint_2376
//@ has: OpControlBarrier %uint_2 %uint_2 %uint_264
[numthreads(4, 1, 1)]
void main() {
    GroupMemoryBarrier();
    DeviceMemoryBarrier();
    AllMemoryBarrierWithGroupSync();
    Barrier(GROUP_SHARED_MEMORY, GROUP_SYNC | GROUP_SCOPE);
}
