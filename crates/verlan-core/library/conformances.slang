// How scalars, vectors, matrices and arrays meet the built-in interfaces.

extension<T : __BuiltinType> T : ITexelElement {
    typealias Element = T;
    static const int elementCount = 1;
}

extension<T : __BuiltinType, let N : int> vector<T, N> : ITexelElement {
    typealias Element = T;
    static const int elementCount = N;
}

extension<T : __BuiltinArithmeticType, let N : int> vector<T, N> : IArithmetic {}
extension<T : __BuiltinFloatingPointType, let N : int> vector<T, N> : IFloat {}
extension<T : __BuiltinLogicalType, let N : int> vector<T, N> : ILogical {}
extension<T : __BuiltinArithmeticType, let R : int, let C : int> matrix<T, R, C> : IArithmetic {}
extension<T : __BuiltinFloatingPointType, let R : int, let C : int> matrix<T, R, C> : IFloat {}
extension<T : __BuiltinLogicalType, let R : int, let C : int> matrix<T, R, C> : ILogical {}

extension<T : __Numeric> T : IDefaultInitializable {
    __init() { this = __convert<T>(0); }
    __init(int value) { this = __convert<T>(value); }

    bool equals(T other) { return all(this == other); }
    // Vectors and matrices are ordered by their first element.
    bool lessThan(T other) { return __convert<bool>(this < other); }
    bool lessThanOrEquals(T other) { return __convert<bool>(this <= other); }
}

extension<T : __Arithmetic> T {
    T add(T other) { return this + other; }
    T sub(T other) { return this - other; }
    T mul(T other) { return this * other; }
    T div(T other) { return this / other; }
    T mod(T other) { return this % other; }
    T neg() { return -this; }
}

extension<T : __Numeric> T {
    T and(T other) { return __convert<T>(CONVERT(T, bool, this) & CONVERT(T, bool, other)); }
    T or(T other) { return __convert<T>(CONVERT(T, bool, this) | CONVERT(T, bool, other)); }
    T not() { return __convert<T>(!CONVERT(T, bool, this)); }
    T bitAnd(T other) { return this & other; }
    T bitOr(T other) { return this | other; }
    T bitXor(T other) { return this ^ other; }
    T bitNot() { if (IS_BOOL(T)) return this.not(); else return ~this; }
    T shl(int count) { if (IS_BOOL(T)) return this; else return this << T(count); }
    T shr(int count) { if (IS_BOOL(T)) return this & T(count == 0); else return this >> T(count); }
}

extension<T : __BuiltinIntegerType> T {
    int toInt() { return __convert<int>(this); }
    int64_t toInt64() { return __convert<int64_t>(this); }
    uint toUInt() { return __convert<uint>(this); }
    uint64_t toUInt64() { return __convert<uint64_t>(this); }
}

extension<T : __Floating> T {
    __init(float value) { this = __convert<T>(value); }
    float toFloat() { return __convert<float>(this); }
    T scale<U : __BuiltinFloatingPointType>(U factor) { return this * __convert<T>(factor); }

    typealias Differential = T;
    static T dzero() { return __convert<T>(0); }
    static T dadd(T a, T b) { return a + b; }
}

extension<T : __BuiltinFloatingPointType> T {
    static T getPi() { return __convert<T>(3.14159265358979323846l); }
}

extension<T : __EnumType> T : ILogical {
    __init(int value) { this = __convert<T>(value); }
    __intrinsic_op(cmpEQ) bool equals(T other);
    __intrinsic_op(cmpLT) bool lessThan(T other);
    __intrinsic_op(cmpLE) bool lessThanOrEquals(T other);
    __intrinsic_op(bitAnd) T bitAnd(T other);
    __intrinsic_op(bitOr) T bitOr(T other);
    __intrinsic_op(bitXor) T bitXor(T other);
    __intrinsic_op(bitNot) T bitNot();
    __intrinsic_op(shl) T shl(int count);
    __intrinsic_op(shr) T shr(int count);
    T and(T other) { return __convert<T>(__convert<bool>(this) && __convert<bool>(other)); }
    T or(T other) { return __convert<T>(__convert<bool>(this) || __convert<bool>(other)); }
    T not() { return __convert<T>(!__convert<bool>(this)); }
}

extension int : __BuiltinInt32Type {}
extension uint : __BuiltinInt32Type {}
extension int64_t : __BuiltinInt64Type {}
extension uint64_t : __BuiltinInt64Type {}

#define RANGE(Type, lowest, highest) \
    extension Type : IRangedValue { \
        static const Type minValue = Type(lowest); \
        static const Type maxValue = Type(highest); \
    }

RANGE(int8_t, -128, 127)
RANGE(uint8_t, 0, 255)
RANGE(int16_t, -32768, 32767)
RANGE(uint16_t, 0, 65535)
RANGE(int, 0x80000000u, 0x7fffffff)
RANGE(uint, 0, 0xffffffffu)
RANGE(int64_t, 0x8000000000000000ull, 0x7fffffffffffffffll)
RANGE(uint64_t, 0, 0xffffffffffffffffull)
RANGE(half, -65504.0, 65504.0)
RANGE(float, -3.402823466e38, 3.402823466e38)
RANGE(double, -1.7976931348623157e308l, 1.7976931348623157e308l)

// Indexing is built in; these subscripts are what the interfaces see.
#define INDEXED(Element, count) \
    int getCount() { return count; } \
    __subscript(int index) -> Element { \
        __intrinsic_op(element) get; \
        set { this[index] = newValue; } \
    }

#define ROW vector<T, C>
extension<T, let N : int> Array<T, N> : IRWArray<T> { INDEXED(T, N) }
extension<T, let N : int> vector<T, N> : IRWArray<T> { INDEXED(T, N) }
extension<T, let R : int, let C : int> matrix<T, R, C> : IRWArray<ROW> { INDEXED(ROW, R) }
