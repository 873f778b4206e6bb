// Automatic differentiation: its types, and the derivatives of the maths that is built in.

interface IDifferentiable {
    associatedtype Differential : IDifferentiable;
    [Differentiable] static Differential dzero() { return __zeroDerivative<This, Differential>(); }
    [Differentiable] static Differential dadd(Differential a, Differential b) { return __sumOfDerivatives<This, Differential>(a, b); }
}

interface IDifferentiablePtrType {
    associatedtype Differential : IDifferentiablePtrType;
}

// `D` is the `Differential` of `T`.
__intrinsic_op(zeroDerivative) D __zeroDerivative<T, D>();
// `T.dzero()`, even where `T` is an interface.
__intrinsic_op(ownZero) D __ownZero<T, D>();
__intrinsic_op(sumOfDerivatives) D __sumOfDerivatives<T, D>(D a, D b);
__intrinsic_op(loseDerivative) T __loseDerivative<T>(T value);
[__slangOnly] __intrinsic_op(detach) T detach<T>(T value);

[__slangOnly] struct DifferentialPair<T : IDifferentiable> : IDifferentiable {
    typealias Differential = DifferentialPair<T.Differential>;
    typealias DifferentialElementType = T.Differential;
    T p;
    T.Differential d;

    property T v { get { return p; } }
    T getPrimal() { return p; }
    T.Differential getDifferential() { return d; }
}

[__slangOnly] struct DifferentialPtrPair<T : IDifferentiablePtrType> : IDifferentiablePtrType {
    typealias Differential = DifferentialPtrPair<T.Differential>;
    typealias DifferentialElementType = T.Differential;
    T p;
    T.Differential d;

    property T v { get { return p; } }
}

[__slangOnly] DifferentialPair<T> diffPair<T : IDifferentiable>(T primal, T.Differential derivative) { return { primal, derivative }; }
[__slangOnly] DifferentialPair<T> diffPair<T : IDifferentiable>(T primal) { return { primal, __ownZero<T, T.Differential>() }; }
[__slangOnly] DifferentialPair<float> diffPair(float primal) { return { primal, 0.0 }; }
[__slangOnly] void updatePrimal<T : IDifferentiable>(inout DifferentialPair<T> pair, T primal) { pair.p = primal; }
[__slangOnly] void updateDiff<T : IDifferentiable>(inout DifferentialPair<T> pair, T.Differential derivative) { pair.d = derivative; }

[__slangOnly] void updatePair<T : IDifferentiable>(inout DifferentialPair<T> pair, T primal, T.Differential derivative) {
    pair = { primal, derivative };
}

#define DIFFERENTIABLE_AS(...) \
    typealias Differential = __VA_ARGS__; \
    static Differential dzero() { return __zeroDerivative<This, Differential>(); } \
    static Differential dadd(Differential a, Differential b) { return __sumOfDerivatives<This, Differential>(a, b); }

extension<T : IDifferentiable, let N : int> Array<T, N> : IDifferentiable { DIFFERENTIABLE_AS(Array<T.Differential, N>) }
extension<T : IDifferentiable> Optional<T> : IDifferentiable { DIFFERENTIABLE_AS(Optional<T.Differential>) }

extension<each T : IDifferentiable> Tuple<expand each T> : IDifferentiable { DIFFERENTIABLE_AS(Tuple<expand (each T).Differential>) }

// For the compiler to call.
T.Differential __dzero<T : IDifferentiable>() { return T.dzero(); }
T.Differential __dadd<T : IDifferentiable>(T.Differential a, T.Differential b) { return T.dadd(a, b); }

// `__partialN_name` is `d` times the derivative of the operation `name` by its operand N, element by element, so it
// serves both directions. A derivative that is not here is zero.
#define PARTIAL(name, value) T __partial0_##name<T : __Floating>(T x, T d) { return value; }

PARTIAL(abs, __select(x < T(0), -d, __select(x > T(0), d, T(0))))
PARTIAL(frac, d)
// Finite at zero, as in slangc, so that a zero `d` gives zero.
PARTIAL(sqrt, d * T(0.5) * rsqrt(__select(x > T(0), x, T(1e-7))))
PARTIAL(rsqrt, d * T(-0.5) * rsqrt(x) / x)
PARTIAL(exp, d * exp(x))
PARTIAL(exp2, d * exp2(x) * T(0.69314718055994530942l))
PARTIAL(log, d / x)
PARTIAL(log2, d * T(1.4426950408889634074l) / x)
PARTIAL(sin, d * cos(x))
PARTIAL(cos, -d * sin(x))
PARTIAL(tan, d / (cos(x) * cos(x)))
PARTIAL(asin, d * rsqrt(T(1) - x * x))
PARTIAL(acos, -d * rsqrt(T(1) - x * x))
PARTIAL(atan, d / (T(1) + x * x))
PARTIAL(sinh, d * cosh(x))
PARTIAL(cosh, d * sinh(x))
PARTIAL(tanh, d * (T(1) - tanh(x) * tanh(x)))
PARTIAL(asinh, d * rsqrt(x * x + T(1)))
PARTIAL(acosh, d * rsqrt(x * x - T(1)))
PARTIAL(atanh, d / (T(1) - x * x))

#define PARTIALS2(name, first, second) \
    T __partial0_##name<T : __Floating>(T x, T y, T d) { return first; } \
    T __partial1_##name<T : __Floating>(T x, T y, T d) { return second; }

// Equal operands share the derivative.
#define SHARE(wins, ties) __select(wins, d, __select(ties, d * T(0.5), T(0)))
PARTIALS2(min, SHARE(x < y, x == y), SHARE(y < x, x == y))
PARTIALS2(max, SHARE(x > y, x == y), SHARE(y > x, x == y))
PARTIALS2(atan2, d * y / (x * x + y * y), -d * x / (x * x + y * y))
PARTIALS2(pow, __select(x == T(0), __select(y == T(1), d, T(0)), d * y * pow(x, y) / x), __select(x > T(0), d * pow(x, y) * log(x), T(0)))

#define PARTIALS3(name, first, second, third) \
    T __partial0_##name<T : __Floating>(T x, T y, T z, T d) { return first; } \
    T __partial1_##name<T : __Floating>(T x, T y, T z, T d) { return second; } \
    T __partial2_##name<T : __Floating>(T x, T y, T z, T d) { return third; }

PARTIALS3(fma, d * y, d * x, d)
PARTIALS3(lerp, d * (T(1) - z), d * z, d * (y - x))
PARTIALS3(clamp, __select((x >= y) & (x <= z), d, T(0)), __select(x < y, d, T(0)), __select(x > z, d, T(0)))

// `__substitute_name` is differentiated in place of the library's function `name`.
T __substitute_copysign<T : __Floating>(T x, T y) {
    T smooth = abs(x) * __convert<T>(sign(y));
    return __signedLike(x, y) + (smooth - detach(smooth));
}

T __signedLike<T : __Floating>(T x, T y) { RETURN_BY_BITS(__copySign) }
T __substitute___fraction<T : __Floating>(T x) { return x - trunc(x); }
T __substitute___mantissa<T : __Floating>(T x) { return x * exp2(-__convert<T>(__exponent(x))); }

// `__expanded_name` is differentiated in place of the operation `name`.
T __expanded_smoothstep<T : __Floating>(T low, T high, T x) {
    T t = saturate((x - low) / (high - low));
    return t * t * (T(3) - T(2) * t);
}

#define ELEMENT(value) __convert<__ElementOf<T>>(value)

// The branch makes the derivative zero at the origin, where it would be NaN.
__ElementOf<T> __expanded_length<T : __Floating>(T x) {
    let square = dot(x, x);
    if (square == ELEMENT(0)) return ELEMENT(0);
    return sqrt(square);
}

__ElementOf<T> __expanded_distance<T : __Floating>(T a, T b) { return __expanded_length(a - b); }
T __expanded_normalize<T : __Floating>(T x) { return x * __convert<T>(rsqrt(dot(x, x))); }
T __expanded_reflect<T : __Floating>(T ray, T normal) { return ray - __convert<T>(ELEMENT(2) * dot(normal, ray)) * normal; }

T __expanded_refract<T : __Floating>(T ray, T normal, __ElementOf<T> eta) {
    let cosine = dot(normal, ray);
    let square = ELEMENT(1) - eta * eta * (ELEMENT(1) - cosine * cosine);
    if (square < ELEMENT(0)) return T(0);
    return __convert<T>(eta) * ray - __convert<T>(eta * cosine + sqrt(square)) * normal;
}

// A matrix's operation is named with its number of rows, and `T` is its element.
T __expanded_determinant2<T : __BuiltinFloatingPointType>(matrix<T, 2, 2> m) { return m[0][0] * m[1][1] - m[0][1] * m[1][0]; }
T __expanded_determinant3<T : __BuiltinFloatingPointType>(matrix<T, 3, 3> m) { return dot(m[0], __cross(m[1], m[2])); }

#define MINOR(lanes) dot(m[1].lanes, __cross(m[2].lanes, m[3].lanes))
T __expanded_determinant4<T : __BuiltinFloatingPointType>(matrix<T, 4, 4> m) {
    return dot(m[0], vector<T, 4>(MINOR(yzw), -MINOR(xzw), MINOR(xyw), -MINOR(xyz)));
}
