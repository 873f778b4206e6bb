// Operations across the lanes of a wave or a quad.

#define WAVE(Result, instruction, ...) \
    RETURN_ASM(result : $$Result = OpGroupNonUniform##instruction Subgroup __VA_ARGS__)

[require(subgroup_basic)] uint WaveGetLaneCount() { RETURN_BUILTIN(SubgroupSize, uint) }
[require(subgroup_basic)] uint WaveGetLaneIndex() { RETURN_BUILTIN(SubgroupLocalInvocationId, uint) }
[__slangOnly] uint WaveGetNumWaves() { RETURN_BUILTIN(NumSubgroups, uint) }
[__slangOnly] uint WaveGetWaveIndex() { RETURN_BUILTIN(SubgroupId, uint) }
[__hlslOnly] uint GetGroupWaveCount() { RETURN_BUILTIN(NumSubgroups, uint) }
[__hlslOnly] uint GetGroupWaveIndex() { RETURN_BUILTIN(SubgroupId, uint) }

#define LANE_MASK(relation) \
    [__slangOnly] uint4 WaveGetLane##relation##Mask() { RETURN_BUILTIN(Subgroup##relation##Mask, uint4) }
LANE_MASK(Eq) LANE_MASK(Ge) LANE_MASK(Gt) LANE_MASK(Le) LANE_MASK(Lt)

[require(subgroup_basic)] bool WaveIsFirstLane() { WAVE(bool, Elect) }
[require(subgroup_vote)] bool WaveActiveAnyTrue(bool condition) { WAVE(bool, Any, $condition) }
[require(subgroup_vote)] bool WaveActiveAllTrue(bool condition) { WAVE(bool, All, $condition) }
[require(subgroup_ballot)] uint4 WaveActiveBallot(bool condition) { WAVE(uint4, Ballot, $condition) }
[require(subgroup_ballot)] uint WaveActiveCountBits(bool condition) { WAVE(uint, BallotBitCount, Reduce $(WaveActiveBallot(condition))) }
[require(subgroup_ballot)] uint WavePrefixCountBits(bool condition) { WAVE(uint, BallotBitCount, ExclusiveScan $(WaveActiveBallot(condition))) }

[__slangOnly] uint _WaveCountBits(uint4 mask) { WAVE(uint, BallotBitCount, Reduce $mask) }

// Slang has one answer for a whole value, and HLSL one for each element.
[__perRow] WITH(T, bool) __rowsAllEqual<T : __Numeric>(T x) { return CONVERT(T, bool, __allEqual(x)); }
bool __allEqual<T>(T x) { WAVE(bool, AllEqual, $x) }

[__slangOnly] [require(subgroup_vote)] bool WaveActiveAllEqual<T : __Numeric>(T x) { return all(__rowsAllEqual(x)); }

[__hlslOnly] [__perRow] WITH(T, bool) WaveActiveAllEqual<T : __Numeric>(T x) {
    typealias Element = __ElementOf<T>;
    bool4 equal = __allEqual(__convert<Element>(x));
    if (sizeof(T) >= 2 * sizeof(Element)) equal.y = __allEqual(__convert<vector<Element, 2>>(x).y);
    if (sizeof(T) >= 3 * sizeof(Element)) equal.z = __allEqual(__convert<vector<Element, 3>>(x).z);
    if (sizeof(T) >= 4 * sizeof(Element)) equal.w = __allEqual(__convert<vector<Element, 4>>(x).w);
    return CONVERT(T, bool, equal);
}

// The bodies of the reductions, by kind of element. The arguments follow the scope in the instruction.
#define WAVE_ARITHMETIC(op, ...) if (IS_FLOAT(T)) { WAVE(T, F##op, __VA_ARGS__) } else { WAVE(T, I##op, __VA_ARGS__) }
#define WAVE_BITWISE(op, ...) \
    static_assert(!IS_FLOAT(T), "a bitwise operation needs integers"); \
    if (IS_BOOL(T)) { WAVE(T, Logical##op, __VA_ARGS__) } else { WAVE(T, Bitwise##op, __VA_ARGS__) }
#define WAVE_ORDERING(op, ...) \
    if (IS_FLOAT(T)) { WAVE(T, F##op, __VA_ARGS__) } \
    else if (IS_SIGNED(T)) { WAVE(T, S##op, __VA_ARGS__) } \
    else { WAVE(T, U##op, __VA_ARGS__) }

// Calls `DEFINE(name, Interface, BODY, op)` for each reduction.
#define EACH_REDUCTION(DEFINE) \
    DEFINE(Sum, __Arithmetic, WAVE_ARITHMETIC, Add) \
    DEFINE(Product, __Arithmetic, WAVE_ARITHMETIC, Mul) \
    DEFINE(Min, __Arithmetic, WAVE_ORDERING, Min) \
    DEFINE(Max, __Arithmetic, WAVE_ORDERING, Max) \
    DEFINE(BitAnd, __Numeric, WAVE_BITWISE, And) \
    DEFINE(BitOr, __Numeric, WAVE_BITWISE, Or) \
    DEFINE(BitXor, __Numeric, WAVE_BITWISE, Xor)

#define WHOLE_WAVE(name, Interface, BODY, op) \
    [require(subgroup_arithmetic)] [__perRow] T WaveActive##name<T : Interface>(T x) { BODY(op, Reduce $x) } \
    [require(subgroup_arithmetic)] [__perRow] T WavePrefix##name<T : Interface>(T x) { BODY(op, ExclusiveScan $x) }

EACH_REDUCTION(WHOLE_WAVE)

#define EXCHANGE(name, instruction, operand, ...) \
    [__perRow] T name<T : __Numeric>(T x __VA_ARGS__) { WAVE(T, instruction, $x operand) }

[require(subgroup_ballot)] EXCHANGE(WaveReadLaneFirst, BroadcastFirst, )
[require(subgroup_shuffle)] EXCHANGE(WaveReadLaneAt, Shuffle, $lane, , uint lane)
[__slangOnly] [require(subgroup_shuffle)] EXCHANGE(WaveShuffle, Shuffle, $lane, , uint lane)
[__slangOnly] [require(subgroup_ballot)] EXCHANGE(WaveBroadcastLaneAt, Broadcast, $lane, , constexpr uint lane)
[__slangOnly] [require(subgroup_rotate)] EXCHANGE(WaveRotate, RotateKHR, $delta, , uint delta)
[require(subgroup_quad)] EXCHANGE(QuadReadAcrossX, QuadSwap, $(0u))
[require(subgroup_quad)] EXCHANGE(QuadReadAcrossY, QuadSwap, $(1u))
[require(subgroup_quad)] EXCHANGE(QuadReadAcrossDiagonal, QuadSwap, $(2u))
[require(subgroup_quad)] EXCHANGE(QuadReadLaneAt, QuadBroadcast, $lane, , uint lane)

[__slangOnly] [require(subgroup_rotate)] [__perRow] T WaveClusteredRotate<T : __Numeric>(T x, uint delta, constexpr uint size) {
    static_assert(countbits(size) == 1, "the size of a cluster must be a power of two");
    WAVE(T, RotateKHR, $x $delta $size)
}

// Slang uses SPV_KHR_quad_control, as slangc does. HLSL uses two swaps, which need no extension.
#define QUAD_VOTE(name, operation) \
    [__hlslOnly] bool name(bool condition) { \
        bool pair = condition operation QuadReadAcrossX(condition); \
        return pair operation QuadReadAcrossY(pair); \
    } \
    [__slangOnly] [require(quad_control)] bool name(bool condition) { \
        RETURN_ASM(OpExecutionMode __entryPoint MaximallyReconvergesKHR; \
            OpExecutionMode __entryPoint QuadDerivativesKHR; \
                   result : $$bool = OpGroupNonUniform##name##KHR $condition) \
    }

QUAD_VOTE(QuadAny, |)
QUAD_VOTE(QuadAll, &)
