// The Vulkan memory model marks accesses, where the older one marks variables.
//@ dxc -T cs_6_0 -E main -fspv-target-env=vulkan1.2 -fspv-use-vulkan-memory-model
//@ has: OpMemoryModel Logical Vulkan
//@ lacks: Coherent
//@ has: OpStore ... MakePointerAvailable|NonPrivatePointer
//@ buffer values: i32 1 2
//@ expect values: i32 2 1
globallycoherent RWStructuredBuffer<int> values;
groupshared int cache[2];
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
    cache[i] = values[i];
    GroupMemoryBarrierWithGroupSync();
    values[i] = cache[1 - i];
}
