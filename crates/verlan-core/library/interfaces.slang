// The built-in interfaces.

interface IComparable {
    bool equals(This other);
    bool lessThan(This other);
    bool lessThanOrEquals(This other);
}

interface IRangedValue {
    static const This maxValue;
    static const This minValue;
}

interface IArithmetic : IComparable {
    __init(int value);
    This add(This other);
    This sub(This other);
    This mul(This other);
    This div(This other);
    This mod(This other);
    This neg();
}

interface ILogical : IComparable {
    __init(int value);
    This shl(int count);
    This shr(int count);
    This bitAnd(This other);
    This bitOr(This other);
    This bitXor(This other);
    This bitNot();
    This and(This other);
    This or(This other);
    This not();
}

interface IInteger : IArithmetic, ILogical {
    int toInt();
    int64_t toInt64();
    uint toUInt();
    uint64_t toUInt64();
}

interface IFloat : IArithmetic, IDifferentiable {
    __init(float value);
    float toFloat();
    This scale<T : __BuiltinFloatingPointType>(T factor);
}

interface IDefaultInitializable {
    __init();
}

interface IArray<T> {
    int getCount();
    __subscript(int index) -> T { get; }
}

interface IRWArray<T> : IArray<T> {
    __subscript(int index) -> T { get; set; }
}

interface IMutatingFunc<Result, each Parameter> {
    [mutating] Result operator()(expand each Parameter arguments);
}

interface IFunc<Result, each Parameter> : IMutatingFunc<Result, expand each Parameter> {
    Result operator()(expand each Parameter arguments);
}

interface IDifferentiableMutatingFunc<Result, each Parameter> : IMutatingFunc<Result, expand each Parameter> {}
interface IDifferentiableFunc<Result, each Parameter> : IFunc<Result, expand each Parameter> {}

interface ITexelElement {
    associatedtype Element : __BuiltinType;
    static const int elementCount;
}

interface ICoopElement {}
interface IFloatingPointCoopElement : ICoopElement {}

interface __BuiltinInt32Type : __BuiltinIntegerType {}
interface __BuiltinInt64Type : __BuiltinIntegerType {}

// The checker knows which types conform to the rest.
interface __EnumType {}
interface __BuiltinType {}
interface __BuiltinArithmeticType : __BuiltinType, IArithmetic, ICoopElement {}
interface __BuiltinSignedArithmeticType : __BuiltinArithmeticType {}
interface __BuiltinLogicalType : __BuiltinType, ILogical {}
interface __BuiltinIntegerType : __BuiltinArithmeticType, __BuiltinLogicalType, IInteger {}
interface __BuiltinRealType : __BuiltinSignedArithmeticType {}
interface __BuiltinFloatingPointType : __BuiltinRealType, IFloat, IFloatingPointCoopElement {}

// A scalar, vector or matrix of: anything; numbers (`bool` is promoted); integers; floats (others are promoted).
interface __Numeric {}
interface __Arithmetic {}
interface __Integral {}
interface __Floating {}
