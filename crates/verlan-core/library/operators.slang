// Operators and maths for types that are known only by an interface. Those of built-in types are the checker's.

#define BINARY_OPERATOR(symbol, Interface, method) T operator symbol<T : Interface>(T a, T b) { return a.method(b); }

BINARY_OPERATOR(+, IArithmetic, add)
BINARY_OPERATOR(-, IArithmetic, sub)
BINARY_OPERATOR(*, IArithmetic, mul)
BINARY_OPERATOR(/, IArithmetic, div)
BINARY_OPERATOR(%, IArithmetic, mod)
BINARY_OPERATOR(&, ILogical, bitAnd)
BINARY_OPERATOR(|, ILogical, bitOr)
BINARY_OPERATOR(^, ILogical, bitXor)
BINARY_OPERATOR(&&, ILogical, and)
BINARY_OPERATOR(||, ILogical, or)

T operator << <T : ILogical>(T a, int count) { return a.shl(count); }
T operator >> <T : ILogical>(T a, int count) { return a.shr(count); }

__prefix T operator + <T : IArithmetic>(T a) { return a; }
__prefix T operator - <T : IArithmetic>(T a) { return a.neg(); }
__prefix T operator ~ <T : ILogical>(T a) { return a.bitNot(); }
__prefix T operator ! <T : ILogical>(T a) { return a.not(); }

bool operator == <T : IComparable>(T a, T b) { return a.equals(b); }
bool operator != <T : IComparable>(T a, T b) { return !a.equals(b); }
bool operator < <T : IComparable>(T a, T b) { return a.lessThan(b); }
bool operator > <T : IComparable>(T a, T b) { return b.lessThan(a); }
bool operator <= <T : IComparable>(T a, T b) { return a.lessThanOrEquals(b); }
bool operator >= <T : IComparable>(T a, T b) { return b.lessThanOrEquals(a); }

[__slangOnly] [OverloadRank(-1)] T min<T : IComparable>(T a, T b) { return __lesser(a, b); }
[__slangOnly] [OverloadRank(-1)] T max<T : IComparable>(T a, T b) { return __greater(a, b); }

// A vector that arrives through an interface is still compared element by element.
__intrinsic_op(min) T __min<T>(T a, T b);
__intrinsic_op(max) T __max<T>(T a, T b);

T __lesser<T : IComparable>(T a, T b) {
    if (T is __Arithmetic) return __min(a, b);
    else return a.lessThan(b) ? a : b;
}

T __greater<T : IComparable>(T a, T b) {
    if (T is __Arithmetic) return __max(a, b);
    else return b.lessThan(a) ? a : b;
}
