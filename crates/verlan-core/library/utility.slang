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
To __realCast<To : __BuiltinType, From : __BuiltinType>(From value) { return __convert<To>(value); }

__intrinsic_op(select) T __select<Condition, T>(Condition condition, T a, T b);

T select<T>(bool condition, T a, T b) { return condition ? a : b; }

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
[__slangOnly] __intrinsic_op(stringHash) int getStringHash(String text);
[__slangOnly] __intrinsic_op(workgroupSize) uint3 WorkgroupSize();

[__slangOnly] uint2 getRealtimeClock() {
    RETURN_ASM(OpExtension "SPV_KHR_shader_clock"; OpCapability ShaderClockKHR; result : $$uint2 = OpReadClockKHR Device)
}

[__slangOnly] uint getRealtimeClockLow() { return getRealtimeClock().x; }

// Where a user-defined attribute may stand.
enum _AttributeTargets { Struct, Var, Function, Param }

namespace std {
    [__hlslOnly] struct is_same<A, B> { static const bool value = A is B; }
}
