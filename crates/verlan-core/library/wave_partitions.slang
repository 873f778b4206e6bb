// Wave operations among the lanes that a mask names.

#define PARTITIONED OpExtension "SPV_NV_shader_subgroup_partitioned"; OpCapability GroupNonUniformPartitionedNV

uint4 __matchingLanes<T>(T x) { RETURN_ASM(PARTITIONED; result : $$uint4 = OpGroupNonUniformPartitionNV $x) }
void __requirePartitions() { ASM(PARTITIONED) }

[require(subgroup_partitioned)] uint4 WaveMatch<T : __Numeric>(T x) { return __matchingLanes(x); }

[require(subgroup_partitioned)] [OverloadRank(1)] uint4 WaveMatch<T : __BuiltinType, let R : int, let C : int>(matrix<T, R, C> x) {
    uint4 lanes = ~uint4(0);
    UNROLLED(row, R) lanes &= __matchingLanes(x[row]);
    return lanes;
}

#define IN_PARTITION(name, Interface, BODY, op, group) \
    [require(subgroup_partitioned)] [__perRow] T name<T : Interface>(T x, uint4 mask) { __requirePartitions(); BODY(op, group $x $mask) }

#define PARTITIONS(name, Interface, BODY, op) \
    IN_PARTITION(WaveMultiPrefix##name, Interface, BODY, op, PartitionedExclusiveScanNV) \
    [__slangOnly] IN_PARTITION(WaveMultiPrefixExclusive##name, Interface, BODY, op, PartitionedExclusiveScanNV) \
    [__slangOnly] IN_PARTITION(WaveMultiPrefixInclusive##name, Interface, BODY, op, PartitionedInclusiveScanNV) \
    [__slangOnly] IN_PARTITION(WaveMulti##name, Interface, BODY, op, PartitionedReduceNV)

EACH_REDUCTION(PARTITIONS)

uint WaveMultiPrefixCountBits(bool condition, uint4 mask) {
    WAVE(uint, BallotBitCount, ExclusiveScan $(WaveActiveBallot(condition) & mask))
}

[__slangOnly] uint4 WaveGetActiveMulti() { return WaveActiveBallot(true); }
[__slangOnly] uint4 WaveGetConvergedMulti() { return WaveActiveBallot(true); }

// A `WaveMask` names the lanes that take part, for targets that must be told. On Vulkan they are the active ones.
[__slangOnly] typealias WaveMask = uint;

[__slangOnly] uint WaveGetActiveMask() { return WaveActiveBallot(true).x; }
[__slangOnly] uint WaveGetConvergedMask() { return WaveActiveBallot(true).x; }
[__slangOnly] bool WaveMaskIsFirstLane(uint mask) { return WaveIsFirstLane(); }
[__slangOnly] [require(subgroup_vote)] bool WaveMaskAnyTrue(uint mask, bool condition) { return WaveActiveAnyTrue(condition); }
[__slangOnly] [require(subgroup_vote)] bool WaveMaskAllTrue(uint mask, bool condition) { return WaveActiveAllTrue(condition); }
[__slangOnly] [require(subgroup_ballot)] uint WaveMaskBallot(uint mask, bool condition) { return WaveActiveBallot(condition).x; }
[__slangOnly] [require(subgroup_ballot)] uint WaveMaskCountBits(uint mask, bool condition) { return WaveActiveCountBits(condition); }
[__slangOnly] [require(subgroup_ballot)] uint WaveMaskPrefixCountBits(uint mask, bool condition) { return WavePrefixCountBits(condition); }
[__slangOnly] [require(subgroup_vote)] bool WaveMaskAllEqual<T : __Numeric>(uint mask, T x) { return WaveActiveAllEqual(x); }
[__slangOnly] uint WaveMaskMatch<T : __Numeric>(uint mask, T x) { return WaveMatch(x).x; }
[__slangOnly] [require(subgroup_ballot)] T WaveMaskReadLaneFirst<T : __Numeric>(uint mask, T x) { return WaveReadLaneFirst(x); }
[__slangOnly] [require(subgroup_shuffle)] T WaveMaskReadLaneAt<T : __Numeric>(uint mask, T x, uint lane) { return WaveReadLaneAt(x, lane); }
[__slangOnly] [require(subgroup_shuffle)] T WaveMaskShuffle<T : __Numeric>(uint mask, T x, uint lane) { return WaveReadLaneAt(x, lane); }

[__slangOnly] [require(subgroup_ballot)] T WaveMaskBroadcastLaneAt<T : __Numeric>(uint mask, T x, constexpr uint lane) {
    return WaveBroadcastLaneAt(x, lane);
}

#define MASKED(name, Interface, BODY, op) \
    [__slangOnly] [require(subgroup_arithmetic)] T WaveMask##name<T : Interface>(uint mask, T x) { return WaveActive##name(x); } \
    [__slangOnly] [require(subgroup_arithmetic)] T WaveMaskPrefix##name<T : Interface>(uint mask, T x) { return WavePrefix##name(x); }

EACH_REDUCTION(MASKED)

[__slangOnly] void GroupMemoryBarrierWithWaveMaskSync(uint mask) { GroupMemoryBarrierWithWaveSync(); }
[__slangOnly] void AllMemoryBarrierWithWaveMaskSync(uint mask) { AllMemoryBarrierWithWaveSync(); }
