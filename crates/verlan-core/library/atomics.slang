// Atomic operations. Each `__atomic` function gives the old value; `semantics` is SPIR-V's mask.

#define ATOMIC(instruction) RETURN_ASM(result : $$T = OpAtomic##instruction &place Device $semantics $value)
#define ATOMIC_FUNCTION(name) T __atomic##name<T>(__ref T place, T value, uint semantics = 0)

ATOMIC_FUNCTION(Add) { if (IS_FLOAT(T)) { ATOMIC(FAddEXT) } else { ATOMIC(IAdd) } }
ATOMIC_FUNCTION(And) { ATOMIC(And) }
ATOMIC_FUNCTION(Or) { ATOMIC(Or) }
ATOMIC_FUNCTION(Xor) { ATOMIC(Xor) }
ATOMIC_FUNCTION(Exchange) { ATOMIC(Exchange) }
ATOMIC_FUNCTION(SignedMin) { ATOMIC(SMin) }
ATOMIC_FUNCTION(SignedMax) { ATOMIC(SMax) }

#define ORDERING_ATOMIC(name) \
    ATOMIC_FUNCTION(name) { \
        if (T is __BuiltinFloatingPointType) { ATOMIC(F##name##EXT) } \
        else if (T is __BuiltinSignedArithmeticType) { ATOMIC(S##name) } \
        else { ATOMIC(U##name) } \
    }

ORDERING_ATOMIC(Min)
ORDERING_ATOMIC(Max)

T __atomicCompareExchange<T>(__ref T place, T expected, T value, uint semantics = 0, uint onFailure = 0) {
    static_assert(T is __BuiltinIntegerType, "Vulkan has no atomic comparison of floating-point memory");
    RETURN_ASM(result : $$T = OpAtomicCompareExchange &place Device $semantics $onFailure $value $expected)
}

// The destination alone decides `T`; the other arguments convert to and from it.
#define INTERLOCKED(name, Interface) \
    void Interlocked##name<T : Interface>(__ref T place, __ElementOf<T> value) { \
        __atomic##name(place, __convert<T>(value)); \
    } \
    void Interlocked##name<T : Interface, Old : __Arithmetic>(__ref T place, __ElementOf<T> value, out Old original) { \
        original = __convert<Old>(__atomic##name(place, __convert<T>(value))); \
    }

INTERLOCKED(Add, __BuiltinArithmeticType)
INTERLOCKED(Min, __BuiltinArithmeticType)
INTERLOCKED(Max, __BuiltinArithmeticType)
INTERLOCKED(Exchange, __BuiltinArithmeticType)
INTERLOCKED(And, __BuiltinIntegerType)
INTERLOCKED(Or, __BuiltinIntegerType)
INTERLOCKED(Xor, __BuiltinIntegerType)

#define INTERLOCKED_COMPARE(suffix, Interface) \
    void InterlockedCompareStore##suffix<T : Interface>(__ref T place, __ElementOf<T> expected, \
        __ElementOf<T> value) { \
        __atomicCompareExchange(place, __convert<T>(expected), __convert<T>(value)); \
    } \
    void InterlockedCompareExchange##suffix<T : Interface, Old : __Arithmetic>( \
        __ref T place, __ElementOf<T> expected, __ElementOf<T> value, out Old original) { \
        original = __convert<Old>(__atomicCompareExchange(place, __convert<T>(expected), __convert<T>(value))); \
    }

INTERLOCKED_COMPARE(, __BuiltinIntegerType)
INTERLOCKED_COMPARE(FloatBitwise, __BuiltinFloatingPointType)

#define POINTED_ADD(name, T) \
    [__slangOnly] void name(Ptr<T> place, T value, out T original) { original = __atomicAdd(*place, value); }

POINTED_ADD(InterlockedAddF16Emulated, half)
POINTED_ADD(InterlockedAddF16x2, half2)

// The values are SPIR-V's.
enum MemoryOrder { Relaxed = 0, Acquire = 2, Release = 4, AcquireRelease = 8, SeqCst = 16 }
enum MemoryScope { CrossDevice, Device, Workgroup, Subgroup, Invocation, QueueFamily, ShaderCall }

// An order applies to buffers, workgroup memory and images. Vulkan has no sequential consistency, so the strongest
// order that the instruction allows stands in for it.
uint __semantics(MemoryOrder order, MemoryOrder strongest = MemoryOrder.AcquireRelease) {
    return order == MemoryOrder.Relaxed ? 0u : uint(order >= MemoryOrder.AcquireRelease ? strongest : order) | 0x940u;
}

interface IAtomicable {}
interface IArithmeticAtomicable : IAtomicable, IArithmetic {}
interface IBitAtomicable : IArithmeticAtomicable, IInteger {}

extension int : IBitAtomicable {}
extension uint : IBitAtomicable {}
extension int64_t : IBitAtomicable {}
extension uint64_t : IBitAtomicable {}
extension half : IArithmeticAtomicable {}
extension float : IArithmeticAtomicable {}
extension double : IArithmeticAtomicable {}

[__slangOnly] __intrinsic_type(transparent) struct Atomic<T : IAtomicable> {}

[__returnsRef] __intrinsic_op(identity) T __atomicContent<T : IAtomicable>(__constref Atomic<T> atomic);

T __atomicLoad<T>(__constref T place, uint semantics) {
    RETURN_ASM(result : $$T = OpAtomicLoad &place Device $semantics)
}
void __atomicStore<T>(__ref T place, T value, uint semantics) { ASM(OpAtomicStore &place Device $semantics $value) }

#define ORDER constexpr MemoryOrder order = MemoryOrder.Relaxed
#define CONTENT __atomicContent(this)

extension<T : IAtomicable> Atomic<T> {
    [constref] T load(ORDER) { return __atomicLoad(CONTENT, __semantics(order, MemoryOrder.Acquire)); }
    [__ref] void store(T value, ORDER) { __atomicStore(CONTENT, value, __semantics(order, MemoryOrder.Release)); }
    [__ref] void operator=(T value) { store(value); }
    [__ref] T exchange(T value, ORDER) { return __atomicExchange(CONTENT, value, __semantics(order)); }

    [__ref] T compareExchange(T expected, T value, ORDER, constexpr MemoryOrder onFailure = MemoryOrder.Relaxed) {
        return __atomicCompareExchange(CONTENT, expected, value, __semantics(order), __semantics(onFailure,
            MemoryOrder.Acquire));
    }
}

#define ATOMIC_METHOD(name, reduce, function, operand) \
    [__ref] T name(T value, ORDER) { return function(CONTENT, operand, __semantics(order)); } \
    [__ref] void reduce(T value, ORDER) { function(CONTENT, operand, __semantics(order)); }

#define ATOMIC_STEP(name, reduce, amount) \
    [__ref] T name(ORDER) { return __atomicAdd(CONTENT, __convert<T>(amount), __semantics(order)); } \
    [__ref] void reduce(ORDER) { __atomicAdd(CONTENT, __convert<T>(amount), __semantics(order)); }

extension<T : IArithmeticAtomicable> Atomic<T> {
    ATOMIC_METHOD(add, reduceAdd, __atomicAdd, value)
    ATOMIC_METHOD(sub, reduceSub, __atomicAdd, value.neg())
    ATOMIC_METHOD(min, reduceMin, __atomicMin, value)
    ATOMIC_METHOD(max, reduceMax, __atomicMax, value)
    [__ref] T operator+=(T value) { return add(value) + value; }
    [__ref] T operator-=(T value) { return sub(value) - value; }
}

extension<T : IBitAtomicable> Atomic<T> {
    ATOMIC_METHOD(and, reduceAnd, __atomicAnd, value)
    ATOMIC_METHOD(or, reduceOr, __atomicOr, value)
    ATOMIC_METHOD(xor, reduceXor, __atomicXor, value)
    ATOMIC_STEP(increment, reduceInc, 1)
    ATOMIC_STEP(decrement, reduceDec, -1)
    [__ref] T operator&=(T value) { return and(value) & value; }
    [__ref] T operator|=(T value) { return or(value) | value; }
    [__ref] T operator^=(T value) { return xor(value) ^ value; }
}

[__slangOnly] __prefix T operator ++ <T : IBitAtomicable>(__ref Atomic<T> atomic) { return atomic.increment() + T(1); }
[__slangOnly] __prefix T operator -- <T : IBitAtomicable>(__ref Atomic<T> atomic) { return atomic.decrement() - T(1); }
[__slangOnly] __postfix T operator ++ <T : IBitAtomicable>(__ref Atomic<T> atomic) { return atomic.increment(); }
[__slangOnly] __postfix T operator -- <T : IBitAtomicable>(__ref Atomic<T> atomic) { return atomic.decrement(); }
