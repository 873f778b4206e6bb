// Casts, selection, and functions that speak to the compiler or the debugger.

__intrinsic_op(bitcast) To __bitcast<To, From>(From value);
__intrinsic_op(reinterpret) To reinterpret<To, From>(From value);
__intrinsic_op(createDynamicObject) Interface createDynamicObject<Interface, Data>(uint id, Data data);
Interface createDynamicObject<Interface>(uint id) { return createDynamicObject<Interface, uint>(id, 0u); }

[__slangOnly] To bit_cast<To, From>(From value) {
    static_assert(sizeof(To) == sizeof(From), "bit_cast needs two types of the same size");
    return __bitcast<To>(value);
}

To __intCast<To : __BuiltinType, From : __BuiltinType>(From value) { return __convert<To>(value); }
To __arithmetic_cast<To : __BuiltinType, From : __BuiltinType>(From value) { return __convert<To>(value); }
To __realCast<To : __BuiltinType, From : __BuiltinType>(From value) { return __convert<To>(value); }

[__slangOnly] To floatCast<To : __BuiltinFloatingPointType, From : __BuiltinFloatingPointType>(From value) {
    return __convert<To>(value);
}

__intrinsic_op(select) T __select<Condition, T>(Condition condition, T a, T b);

T select<T>(bool condition, T a, T b) { return condition ? a : b; }
T select<T, B : __BuiltinArithmeticType>(B condition, T a, T b) { return condition != B(0) ? a : b; }

vector<__ElementOf<T>, N> select<T : __Numeric, B : __BuiltinType, let N : int>(vector<B, N> condition, T a, T b) {
    typealias Result = vector<__ElementOf<T>, N>;
    return __select(__convert<vector<bool, N>>(condition), __convert<Result>(a), __convert<Result>(b));
}

matrix<__ElementOf<T>, R, C> select<T : __Numeric, B : __BuiltinType, let R : int, let C : int>(
    matrix<B, R, C> condition, T a, T b) {
    typealias Result = matrix<__ElementOf<T>, R, C>;
    return __selectRows(__convert<Result>(a), __convert<Result>(b), __convert<matrix<bool, R, C>>(condition));
}

[__perRow] T __selectRows<T : __Numeric>(T a, T b, WITH(T, bool) condition) { return __select(condition, a, b); }

WITH(T, bool) and<T : __Numeric>(T a, T b) { return CONVERT(T, bool, a) & CONVERT(T, bool, b); }
WITH(T, bool) or<T : __Numeric>(T a, T b) { return CONVERT(T, bool, a) | CONVERT(T, bool, b); }

__intrinsic_op(any) bool any<T : __Numeric>(T x);
__intrinsic_op(all) bool all<T : __Numeric>(T x);

__intrinsic_op(nonUniform) T NonUniformResourceIndex<T>(T index);
[__slangOnly] __intrinsic_op(nonUniform) T nonuniform<T>(T value);
[__slangOnly] T asDynamicUniform<T>(T value) { return value; }

[__slangOnly] void unused<T>(T value) {}
[__slangOnly] void unmodified<T>(inout T value) {}

__intrinsic_op(printf) void printf<each T>(String format, expand each T arguments);
[__slangOnly] __intrinsic_op(abort) void abort<each T>(String format, expand each T arguments);
[__slangOnly] __intrinsic_op(stringHash) int getStringHash(String text);
[__slangOnly] __intrinsic_op(workgroupSize) uint3 WorkgroupSize();

#define DEBUG_BREAK { ASM(%set = OpExtInstImport "NonSemantic.DebugBreak"; %stop : $$void = OpExtInst %set 1) }
[__slangOnly] void debugBreak() DEBUG_BREAK
[__hlslOnly] void DebugBreak() DEBUG_BREAK

[__slangOnly] uint3 WorkgroupCount() { RETURN_BUILTIN(NumWorkgroups, uint3) }

T __readClock<T>(constexpr uint scope) {
    RETURN_ASM(OpExtension "SPV_KHR_shader_clock"; OpCapability ShaderClockKHR; result : $$T = OpReadClockKHR $scope)
}

[__slangOnly] [require(shaderclock)] uint2 getRealtimeClock() { return __readClock<uint2>(uint(MemoryScope.Device)); }
[__slangOnly] [require(shaderclock)] uint getRealtimeClockLow() { return getRealtimeClock().x; }
[__slangOnly] uint2 clock2x32ARB() { return __readClock<uint2>(uint(MemoryScope.Subgroup)); }
[__slangOnly] uint64_t clockARB() { return __readClock<uint64_t>(uint(MemoryScope.Subgroup)); }

// What a text target's output needs at its top.
__intrinsic_op(requirePrelude) void __requirePrelude(String text);
__intrinsic_op(requireExtension) void __requireTargetExtension(String name);

// Questions about a type, for generic code. A vector or matrix answers for its elements.
#define TYPE_TEST(name, answer) bool name<T>() { return answer; }

TYPE_TEST(__isFloat, IS_FLOAT(T))
TYPE_TEST(__isHalf, __ElementOf<T> is half)
TYPE_TEST(__isBool, IS_BOOL(T))
TYPE_TEST(__isInt, __ElementOf<T> is __BuiltinIntegerType)
TYPE_TEST(__isSignedInt, __isInt<T>() && IS_SIGNED(T))
TYPE_TEST(__isUnsignedInt, __isInt<T>() && !IS_SIGNED(T))
TYPE_TEST(__isVector, T is __AnyVector)

interface __AnyVector {}
extension<T, let N : int> vector<T, N> : __AnyVector {}

bool __type_equals<A, B>() { return A is B && B is A; }
bool __type_equals<A, B>(A a, B b) { return __type_equals<A, B>(); }
To __slang_noop_cast<To, From>(From value) { return __bitcast<To>(value); }

int __sizeOf<T>() { return int(sizeof(T)); }
int __alignOf<T>() { return int(alignof(T)); }
__intrinsic_op(zero) T __default<T>();

// Where a user-defined attribute may stand.
enum _AttributeTargets { Struct, Var, Function, Param }

namespace std {
    [__hlslOnly] struct is_same<A, B> { static const bool value = A is B; }
}
