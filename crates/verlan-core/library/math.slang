// Maths that works element by element.

#define UNARY(name) __intrinsic_op(name) T name<T : __Floating>(T x);

UNARY(floor) UNARY(ceil) UNARY(trunc) UNARY(round) UNARY(frac)
UNARY(sqrt) UNARY(rsqrt) UNARY(exp) UNARY(exp2) UNARY(log) UNARY(log2)
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan)
UNARY(sinh) UNARY(cosh) UNARY(tanh)
[__slangOnly] UNARY(asinh)
[__slangOnly] UNARY(acosh)
[__slangOnly] UNARY(atanh)

__intrinsic_op(abs) T abs<T : __Arithmetic>(T x);
__intrinsic_op(min) T min<T : __Arithmetic>(T a, T b);
__intrinsic_op(max) T max<T : __Arithmetic>(T a, T b);
__intrinsic_op(clamp) T clamp<T : __Arithmetic>(T x, T low, T high);
__intrinsic_op(pow) T pow<T : __Floating>(T x, T y);
__intrinsic_op(atan2) T atan2<T : __Floating>(T y, T x);
__intrinsic_op(fma) T fma<T : __Floating>(T a, T b, T c);
__intrinsic_op(lerp) T lerp<T : __Floating>(T a, T b, T t);
__intrinsic_op(step) T step<T : __Floating>(T edge, T x);
__intrinsic_op(smoothstep) T smoothstep<T : __Floating>(T low, T high, T x);
__intrinsic_op(isnan) WITH(T, bool) isnan<T : __Floating>(T x);
__intrinsic_op(isinf) WITH(T, bool) isinf<T : __Floating>(T x);

__intrinsic_op(sign) WITH(T, int) __sign<T : __Arithmetic>(T x);
__intrinsic_op(fma) T __fma<T>(T a, T b, T c);

WITH(T, int) sign<T : __Arithmetic>(T x) {
    if (IS_SIGNED(T)) return __sign(x);
    else return CONVERT(T, int, x != T(0));
}

T mad<T : __Arithmetic>(T a, T b, T c) {
    if (IS_FLOAT(T)) return __fma(a, b, c);
    else return a * b + c;
}

T saturate<T : __Floating>(T x) { return clamp(x, T(0), T(1)); }
T rcp<T : __Floating>(T x) { return T(1) / x; }
T fmod<T : __Floating>(T x, T y) { return x % y; }
T ldexp<T : __Floating>(T x, T exponent) { return x * exp2(exponent); }
T log10<T : __Floating>(T x) { return log2(x) * T(0.30102999566398119521l); }
T degrees<T : __Floating>(T x) { return x * T(57.295779513082320877l); }
T radians<T : __Floating>(T x) { return x * T(0.017453292519943295769l); }
WITH(T, bool) isfinite<T : __Floating>(T x) { return !(isnan(x) | isinf(x)); }

// By the exponent's bits, because a device may flush a subnormal operand of a comparison to zero.
[__hlslOnly] WITH(T, bool) isnormal<T : __Floating>(T x) {
    if (ELEMENT_BYTES(T) == 2) return __hasNormalExponent(CONVERT(T, uint, asuint16(x)) >> 10u, 0x1fu);
    else return __hasNormalExponent(asuint(x) >> 23u, 0xffu);
}

WITH(T, bool) __hasNormalExponent<T : __Integral>(T exponent, uint mask) {
    return ((exponent & T(mask)) != T(0)) & ((exponent & T(mask)) != T(mask));
}

void sincos<T : __Floating>(T x, out T sine, out T cosine) {
    sine = sin(x);
    cosine = cos(x);
}

// One member of the pair that a GLSL.std.450 instruction gives.
#define RETURN_HALF_OF(instruction, Second, Result, member) \
    RETURN_ASM(%Pair = OpTypeStruct $$T $$Second; %pair : %Pair = OpExtInst glsl450 instruction $x; \
               result : $$Result = OpCompositeExtract %pair member)

[__perRow] T __fraction<T : __Floating>(T x) { RETURN_HALF_OF(ModfStruct, T, T, 0) }

[__perRow] T __mantissa<T : __Floating>(T x) {
    typealias Exponent = WITH(T, int);
    RETURN_HALF_OF(FrexpStruct, Exponent, T, 0)
}

[__perRow] WITH(T, int) __exponent<T : __Floating>(T x) {
    typealias Exponent = WITH(T, int);
    RETURN_HALF_OF(FrexpStruct, Exponent, Exponent, 1)
}

T modf<T : __Floating, Whole : __Arithmetic>(T x, out Whole whole) {
    whole = __convert<Whole>(trunc(x));
    return __fraction(x);
}

T frexp<T : __Floating, Exponent : __Arithmetic>(T x, out Exponent exponent) {
    exponent = __convert<Exponent>(__exponent(x));
    return __mantissa(x);
}

// Slang's additions, most of them from C and Metal.
[__slangOnly] __intrinsic_op(frac) T fract<T : __Floating>(T x);
[__slangOnly] __intrinsic_op(round) T rint<T : __Floating>(T x);
[__slangOnly] __intrinsic_op(abs) T fabs<T : __Floating>(T x);
[__slangOnly] __intrinsic_op(min) T fmin<T : __Floating>(T a, T b);
[__slangOnly] __intrinsic_op(max) T fmax<T : __Floating>(T a, T b);
[__slangOnly] T powr<T : __Floating>(T x, T y) { return pow(abs(x), y); }
[__slangOnly] T exp10<T : __Floating>(T x) { return exp2(x * T(3.3219280948873623479l)); }
[__slangOnly] T sinpi<T : __Floating>(T x) { return sin(x * T(3.14159265358979323846l)); }
[__slangOnly] T cospi<T : __Floating>(T x) { return cos(x * T(3.14159265358979323846l)); }
[__slangOnly] T tanpi<T : __Floating>(T x) { return tan(x * T(3.14159265358979323846l)); }
[__slangOnly] T divide<T : __Floating>(T x, T y) { return x / y; }
[__slangOnly] T fdim<T : __Floating>(T x, T y) { return max(x - y, T(0)); }
[__slangOnly] T min3<T : __Arithmetic>(T a, T b, T c) { return min(a, min(b, c)); }
[__slangOnly] T max3<T : __Arithmetic>(T a, T b, T c) { return max(a, max(b, c)); }
[__slangOnly] T median3<T : __Arithmetic>(T a, T b, T c) { return max(min(a, b), min(max(a, b), c)); }
[__slangOnly] T fmin3<T : __Floating>(T a, T b, T c) { return min3(a, b, c); }
[__slangOnly] T fmax3<T : __Floating>(T a, T b, T c) { return max3(a, b, c); }
[__slangOnly] T fmedian3<T : __Floating>(T a, T b, T c) { return median3(a, b, c); }

// Calls `function<Bits>(x, y)` with the unsigned type that has the bits of `T`.
#define RETURN_BY_BITS(function) \
    if (ELEMENT_BYTES(T) == 2) return function<WITH(T, uint16_t)>(x, y); \
    else if (ELEMENT_BYTES(T) == 4) return function<WITH(T, uint)>(x, y); \
    else return function<WITH(T, uint64_t)>(x, y);

[__slangOnly] [__perRow] T copysign<T : __Floating>(T x, T y) { RETURN_BY_BITS(__copySign) }
[__slangOnly] [__perRow] T nextafter<T : __Floating>(T x, T y) { RETURN_BY_BITS(__nextAfter) }

T __copySign<Bits : __Integral, T : __Floating>(T x, T y) {
    Bits magnitude = ~Bits(0) >> Bits(1);
    return __bitcast<T>((__bitcast<Bits>(x) & magnitude) | (__bitcast<Bits>(y) & ~magnitude));
}

T __nextAfter<Bits : __Integral, T : __Floating>(T x, T y) {
    Bits bits = __bitcast<Bits>(x);
    T stepped = __bitcast<T>(__select((x < y) == (x > T(0)), bits + Bits(1), bits - Bits(1)));
    T next = __select(x == T(0), __copySign<Bits>(__bitcast<T>(Bits(1)), y), stepped);
    return __select(isnan(x) | isnan(y), x + y, __select(x == y, y, next));
}
