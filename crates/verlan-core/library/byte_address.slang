// Byte address buffers.

__intrinsic_type(buffer, 6, 0) struct ByteAddressBuffer {}
__intrinsic_type(buffer, 6, 1) struct RWByteAddressBuffer {}
__intrinsic_type(buffer, 6, 3) struct RasterizerOrderedByteAddressBuffer {}

// A promised alignment changes no result, so it is only checked.
#define ALIGNMENT constexpr uint alignment
#define CHECK_ALIGNMENT static_assert(countbits(alignment) <= 1, "an alignment must be a power of two");

#define LOAD_WORDS(count) \
    __intrinsic_op(loadBytes) uint##count Load##count(uint offset); \
    [__slangOnly] __intrinsic_op(loadBytes) uint##count Load##count##Aligned(uint offset); \
    [__slangOnly] uint##count Load##count##Aligned(uint offset, ALIGNMENT) { \
        CHECK_ALIGNMENT return Load##count(offset); \
    }

#define STORE_WORDS(count) \
    __intrinsic_op(storeBytes) void Store##count(uint offset, uint##count value); \
    [__slangOnly] void Store##count(uint offset, uint##count value, ALIGNMENT) { \
        CHECK_ALIGNMENT Store##count(offset, value); \
    } \
    [__slangOnly] __intrinsic_op(storeBytes) void Store##count##Aligned(uint offset, uint##count value);

#define BYTE_READS \
    void GetDimensions<Size : __Arithmetic>(out Size bytes) { bytes = __convert<Size>(__bufferLength(this) * 4); } \
    __intrinsic_op(loadBytes) uint Load(uint offset); \
    __intrinsic_op(loadBytes) T Load<T>(uint offset); \
    [__slangOnly] __intrinsic_op(loadBytes) T LoadAligned<T>(uint offset); \
    [__slangOnly] T LoadAligned<T>(uint offset, ALIGNMENT) { CHECK_ALIGNMENT return Load<T>(offset); } \
    LOAD_WORDS(2) LOAD_WORDS(3) LOAD_WORDS(4)

#define BYTE_WRITES \
    __intrinsic_op(storeBytes) void Store(uint offset, uint value); \
    __intrinsic_op(storeBytes) void Store<T>(uint offset, T value); \
    [__slangOnly] void Store<T>(uint offset, T value, ALIGNMENT) { CHECK_ALIGNMENT Store<T>(offset, value); } \
    [__slangOnly] __intrinsic_op(storeBytes) void StoreAligned<T>(uint offset, T value); \
    STORE_WORDS(2) STORE_WORDS(3) STORE_WORDS(4)

#define WORD(Type) __bufferElement<Type>(this, offset / uint(sizeof(Type)))

// `Stored` is the buffer's word, and `Value` the type whose arithmetic applies.
#define BYTE_ATOMIC(name, function, Value, Stored) \
    void name(uint offset, Value value) { function(WORD(Stored), Stored(value)); } \
    void name<Old : __Arithmetic>(uint offset, Value value, out Old original) { \
        original = __convert<Old>(Value(function(WORD(Stored), Stored(value)))); \
    }

#define BYTE_COMPARE(suffix, Value, Stored) \
    void InterlockedCompareStore##suffix(uint offset, Value expected, Value value) { \
        __atomicCompareExchange(WORD(Stored), __bitcast<Stored>(expected), __bitcast<Stored>(value)); \
    } \
    void InterlockedCompareExchange##suffix<Old : __Arithmetic>(uint offset, Value expected, Value value, \
        out Old original) { \
        Stored old = __atomicCompareExchange(WORD(Stored), __bitcast<Stored>(expected), __bitcast<Stored>(value)); \
        original = __convert<Old>(__bitcast<Value>(old)); \
    }

#define BYTE_INTEGER_ATOMICS(suffix, Type) \
    BYTE_ATOMIC(InterlockedAdd##suffix, __atomicAdd, Type, Type) \
    BYTE_ATOMIC(InterlockedAnd##suffix, __atomicAnd, Type, Type) \
    BYTE_ATOMIC(InterlockedOr##suffix, __atomicOr, Type, Type) \
    BYTE_ATOMIC(InterlockedXor##suffix, __atomicXor, Type, Type) \
    BYTE_ATOMIC(InterlockedMin##suffix, __atomicMin, Type, Type) \
    BYTE_ATOMIC(InterlockedMax##suffix, __atomicMax, Type, Type) \
    BYTE_ATOMIC(InterlockedExchange##suffix, __atomicExchange, Type, Type) \
    BYTE_COMPARE(suffix, Type, Type)

// In HLSL a signed operand makes the comparison signed.
#define BYTE_SIGNED_ATOMIC(name, function, Value, Stored) \
    [__hlslOnly] void name(uint offset, Value value) { function(WORD(Stored), Stored(value)); } \
    [__hlslOnly] void name<Old : __Arithmetic>(uint offset, Value value, out Old original) { \
        original = __convert<Old>(Value(function(WORD(Stored), Stored(value)))); \
    }

#define BYTE_RETURNING_ATOMIC(name, function) \
    [__slangOnly] uint64_t name(uint offset, uint64_t value) { return function(WORD(uint64_t), value); }

#define BYTE_ATOMICS \
    BYTE_INTEGER_ATOMICS(, uint) \
    BYTE_INTEGER_ATOMICS(64, uint64_t) \
    BYTE_SIGNED_ATOMIC(InterlockedMin, __atomicSignedMin, int, uint) \
    BYTE_SIGNED_ATOMIC(InterlockedMax, __atomicSignedMax, int, uint) \
    BYTE_SIGNED_ATOMIC(InterlockedMin64, __atomicSignedMin, int64_t, uint64_t) \
    BYTE_SIGNED_ATOMIC(InterlockedMax64, __atomicSignedMax, int64_t, uint64_t) \
    BYTE_COMPARE(FloatBitwise, float, uint) \
    BYTE_COMPARE(U64, uint64_t, uint64_t) \
    BYTE_ATOMIC(InterlockedAddF16, __atomicAdd, half, half) \
    BYTE_ATOMIC(InterlockedAddF32, __atomicAdd, float, float) \
    BYTE_ATOMIC(InterlockedAddF64, __atomicAdd, double, double) \
    BYTE_ATOMIC(InterlockedAddI64, __atomicAdd, int64_t, uint64_t) \
    BYTE_ATOMIC(InterlockedAddF16Emulated, __atomicAdd, half, half) \
    BYTE_RETURNING_ATOMIC(InterlockedAddU64, __atomicAdd) \
    BYTE_RETURNING_ATOMIC(InterlockedMinU64, __atomicMin) \
    BYTE_RETURNING_ATOMIC(InterlockedMaxU64, __atomicMax) \
    BYTE_RETURNING_ATOMIC(InterlockedAndU64, __atomicAnd) \
    BYTE_RETURNING_ATOMIC(InterlockedOrU64, __atomicOr) \
    BYTE_RETURNING_ATOMIC(InterlockedXorU64, __atomicXor) \
    BYTE_RETURNING_ATOMIC(InterlockedExchangeU64, __atomicExchange) \
    void InterlockedExchangeFloat(uint offset, float value, out float original) { \
        original = asfloat(__atomicExchange(WORD(uint), asuint(value))); \
    }

extension ByteAddressBuffer { BYTE_READS }
extension RWByteAddressBuffer { BYTE_READS BYTE_WRITES BYTE_ATOMICS }
extension RasterizerOrderedByteAddressBuffer { BYTE_READS BYTE_WRITES BYTE_ATOMICS }

[__slangOnly] interface IPhysicalBuffer { T LoadByteOffset<T>(int offset); }
[__slangOnly] interface IRWPhysicalBuffer : IPhysicalBuffer { void StoreByteOffset<T>(int offset, T value); }

extension ByteAddressBuffer : IPhysicalBuffer {
    T LoadByteOffset<T>(int offset) { return Load<T>(uint(offset)); }
}

extension RWByteAddressBuffer : IRWPhysicalBuffer {
    T LoadByteOffset<T>(int offset) { return Load<T>(uint(offset)); }
    void StoreByteOffset<T>(int offset, T value) { Store<T>(uint(offset), value); }
}
