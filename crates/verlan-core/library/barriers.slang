// Barriers.

#define BARRIERS(name, scope, memory) \
    void name() { ASM(OpMemoryBarrier scope AcquireRelease|memory) } \
    void name##WithGroupSync() { ASM(OpControlBarrier Workgroup scope AcquireRelease|memory) }

BARRIERS(GroupMemoryBarrier, Workgroup, WorkgroupMemory)
BARRIERS(DeviceMemoryBarrier, Device, UniformMemory|ImageMemory)
BARRIERS(AllMemoryBarrier, Device, UniformMemory|WorkgroupMemory|ImageMemory)

[__slangOnly] void GroupMemoryBarrierWithWaveSync() {
    ASM(OpControlBarrier Subgroup Subgroup AcquireRelease|WorkgroupMemory)
}

[__slangOnly] void AllMemoryBarrierWithWaveSync() {
    ASM(OpControlBarrier Subgroup Subgroup AcquireRelease|UniformMemory|WorkgroupMemory|ImageMemory)
}

#define HLSL_CONSTANT(name, value) [__hlslOnly] static const uint name = value;

HLSL_CONSTANT(UAV_MEMORY, 1)
HLSL_CONSTANT(GROUP_SHARED_MEMORY, 2)
HLSL_CONSTANT(NODE_INPUT_MEMORY, 4)
HLSL_CONSTANT(NODE_OUTPUT_MEMORY, 8)
HLSL_CONSTANT(ALL_MEMORY, 15)
HLSL_CONSTANT(GROUP_SYNC, 1)
HLSL_CONSTANT(GROUP_SCOPE, 2)
HLSL_CONSTANT(DEVICE_SCOPE, 4)

// These are enums in HLSL, where their cases convert to integers.
[__hlslOnly] struct MEMORY_TYPE_FLAG {
    static const uint UAV_MEMORY = 1, GROUP_SHARED_MEMORY = 2, NODE_INPUT_MEMORY = 4, NODE_OUTPUT_MEMORY = 8;
    static const uint ALL_MEMORY = 15;
}

[__hlslOnly] struct BARRIER_SEMANTIC_FLAG { static const uint GROUP_SYNC = 1, GROUP_SCOPE = 2, DEVICE_SCOPE = 4; }

// Shader Model 6.8's general form.
[__hlslOnly] void Barrier(constexpr uint memory, constexpr uint flags) {
    static_assert(memory <= ALL_MEMORY && flags < 2 * DEVICE_SCOPE, "`Barrier` is given a flag that does not exist");
    uint classes = (memory & UAV_MEMORY ? 0x840u : 0u) | (memory & GROUP_SHARED_MEMORY ? 0x100u : 0u);
    uint semantics = classes != 0 ? classes | uint(MemoryOrder.AcquireRelease) : 0u;
    uint scope = uint(flags & DEVICE_SCOPE ? MemoryScope.Device : MemoryScope.Workgroup);
    if (flags & GROUP_SYNC) { ASM(OpControlBarrier Workgroup $scope $semantics) }
    else if (classes != 0) { ASM(OpMemoryBarrier $scope $semantics) }
}

[__hlslOnly] void Barrier<Resource : IOpaqueDescriptor>(Resource resource, constexpr uint flags) {
    Barrier(UAV_MEMORY, flags);
}

[__slangOnly] T workgroupUniformLoad<T>(__ref T place) {
    GroupMemoryBarrierWithGroupSync();
    T value = place;
    GroupMemoryBarrierWithGroupSync();
    return value;
}
