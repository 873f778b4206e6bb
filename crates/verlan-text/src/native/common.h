//# bit_cast
template <class To, class From> VERLAN_FUNCTION To bit_cast(From from)
{
    To to{};
    memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
    return to;
}

//# half
// Arithmetic is done on floats, and its result rounded to the nearest half.
struct half
{
    uint16_t bits;

    half() = default;
    VERLAN_FUNCTION half(float value)
    {
        uint32_t word = bit_cast<uint32_t>(value), size = word & 0x7fffffffu, rest;
        if (size >= 0x47800000u)
            rest = size > 0x7f800000u ? 0x7e00u : 0x7c00u;
        else if (size < 0x38800000u)
            rest = bit_cast<uint32_t>(bit_cast<float>(size) + 0.5f) - 0x3f000000u;
        else
            rest = (size - 0x38000000u + 0xfffu + (size >> 13 & 1u)) >> 13;
        bits = uint16_t((word >> 16 & 0x8000u) | rest);
    }
    VERLAN_FUNCTION operator float() const
    {
        uint32_t size = bits & 0x7fffu;
        float value = size < 0x400u ? float(size) / 16777216.0f
                                    : bit_cast<float>((size << 13) + (size < 0x7c00u ? 0x38000000u : 0x70000000u));
        return bits & 0x8000u ? -value : value;
    }
};

//# Array
template <class T, size_t N> struct Array
{
    T items[N];
    VERLAN_FUNCTION T& operator[](size_t i) { return items[i]; }
    VERLAN_FUNCTION const T& operator[](size_t i) const { return items[i]; }
};

//# UnsizedArray
template <class T> struct UnsizedArray
{
    T* data;
    size_t count;
    VERLAN_FUNCTION T& operator[](size_t i) const { return data[i]; }
};

//# StructuredBuffer
template <class T> struct StructuredBuffer { T* data; size_t count; };

//# CountedBuffer
template <class T> struct CountedBuffer { StructuredBuffer<T> elements; StructuredBuffer<int32_t> counter; };

//# ByteAddressBuffer
struct ByteAddressBuffer { uint32_t* data; size_t sizeInBytes; };

//# Vector VERLAN_EACH
#define VERLAN_INDEXED \
    VERLAN_FUNCTION T& operator[](size_t i) { return (&x)[i]; } \
    VERLAN_FUNCTION const T& operator[](size_t i) const { return (&x)[i]; }
template <class T, int N> struct Vector;
template <class T> struct VERLAN_ALIGNED(T, 2) Vector<T, 2> { T x, y; VERLAN_INDEXED };
template <class T> struct VERLAN_ALIGNED(T, 3) Vector<T, 3> { T x, y, z; VERLAN_INDEXED };
template <class T> struct VERLAN_ALIGNED(T, 4) Vector<T, 4> { T x, y, z, w; VERLAN_INDEXED };

#define VERLAN_EACH(R, element) { Vector<R, N> r; for (int i = 0; i < N; i++) r[i] = R(element); return r; }
#define VERLAN_PREFIX(op) template <class T, int N> VERLAN_FUNCTION Vector<T, N> operator op(Vector<T, N> a) VERLAN_EACH(T, op a[i])
#define VERLAN_INFIX(R, op) \
    template <class T, class U, int N> \
    VERLAN_FUNCTION Vector<R, N> operator op(Vector<T, N> a, Vector<U, N> b) VERLAN_EACH(R, a[i] op b[i])
#define VERLAN_OPERATOR(op) VERLAN_INFIX(T, op) \
    template <class T, class U, int N> VERLAN_FUNCTION void operator op##=(Vector<T, N>& a, Vector<U, N> b) { a = a op b; }
VERLAN_PREFIX(-) VERLAN_PREFIX(!) VERLAN_PREFIX(~)
VERLAN_OPERATOR(+) VERLAN_OPERATOR(-) VERLAN_OPERATOR(*) VERLAN_OPERATOR(/) VERLAN_OPERATOR(%)
VERLAN_OPERATOR(&) VERLAN_OPERATOR(|) VERLAN_OPERATOR(^) VERLAN_OPERATOR(<<) VERLAN_OPERATOR(>>)
VERLAN_INFIX(bool, ==) VERLAN_INFIX(bool, !=) VERLAN_INFIX(bool, <) VERLAN_INFIX(bool, <=)
VERLAN_INFIX(bool, >) VERLAN_INFIX(bool, >=)

//# splat
template <int N, class T> VERLAN_FUNCTION Vector<T, N> splat(T a) VERLAN_EACH(T, a)

//# convert
template <class R, class T, int N> VERLAN_FUNCTION Vector<R, N> convert(Vector<T, N> a) VERLAN_EACH(R, a[i])

//# select
template <class T, int N>
VERLAN_FUNCTION Vector<T, N> select(Vector<bool, N> c, Vector<T, N> a, Vector<T, N> b) VERLAN_EACH(T, c[i] ? a[i] : b[i])

//# VERLAN_UNARY
#define VERLAN_UNARY(R, f, value) \
    template <class T> VERLAN_FUNCTION R f(T a) { return R(value); } \
    template <class T, int N> VERLAN_FUNCTION Vector<R, N> f(Vector<T, N> a) VERLAN_EACH(R, f(a[i]))

//# VERLAN_BINARY
#define VERLAN_BINARY(f, value) \
    template <class T> VERLAN_FUNCTION T f(T a, T b) { return T(value); } \
    template <class T, int N> VERLAN_FUNCTION Vector<T, N> f(Vector<T, N> a, Vector<T, N> b) VERLAN_EACH(T, f(a[i], b[i]))

//# VERLAN_TERNARY
#define VERLAN_TERNARY(f, value) \
    template <class T> VERLAN_FUNCTION T f(T a, T b, T c) { return T(value); } \
    template <class T, int N> \
    VERLAN_FUNCTION Vector<T, N> f(Vector<T, N> a, Vector<T, N> b, Vector<T, N> c) VERLAN_EACH(T, f(a[i], b[i], c[i]))

//# floor
VERLAN_UNARY(T, floor, VERLAN_MATH::floor(+a))
//# ceil
VERLAN_UNARY(T, ceil, VERLAN_MATH::ceil(+a))
//# trunc
VERLAN_UNARY(T, trunc, VERLAN_MATH::trunc(+a))
//# sqrt
VERLAN_UNARY(T, sqrt, VERLAN_MATH::sqrt(+a))
//# exp
VERLAN_UNARY(T, exp, VERLAN_MATH::exp(+a))
//# exp2
VERLAN_UNARY(T, exp2, VERLAN_MATH::exp2(+a))
//# log
VERLAN_UNARY(T, log, VERLAN_MATH::log(+a))
//# log2
VERLAN_UNARY(T, log2, VERLAN_MATH::log2(+a))
//# sin
VERLAN_UNARY(T, sin, VERLAN_MATH::sin(+a))
//# cos
VERLAN_UNARY(T, cos, VERLAN_MATH::cos(+a))
//# tan
VERLAN_UNARY(T, tan, VERLAN_MATH::tan(+a))
//# asin
VERLAN_UNARY(T, asin, VERLAN_MATH::asin(+a))
//# acos
VERLAN_UNARY(T, acos, VERLAN_MATH::acos(+a))
//# atan
VERLAN_UNARY(T, atan, VERLAN_MATH::atan(+a))
//# sinh
VERLAN_UNARY(T, sinh, VERLAN_MATH::sinh(+a))
//# cosh
VERLAN_UNARY(T, cosh, VERLAN_MATH::cosh(+a))
//# tanh
VERLAN_UNARY(T, tanh, VERLAN_MATH::tanh(+a))
//# asinh
VERLAN_UNARY(T, asinh, VERLAN_MATH::asinh(+a))
//# acosh
VERLAN_UNARY(T, acosh, VERLAN_MATH::acosh(+a))
//# atanh
VERLAN_UNARY(T, atanh, VERLAN_MATH::atanh(+a))
//# round
VERLAN_UNARY(T, round, VERLAN_MATH::rint(+a))
//# frac
VERLAN_UNARY(T, frac, a - floor(a))
//# rsqrt
VERLAN_UNARY(T, rsqrt, 1 / sqrt(+a))
//# abs
VERLAN_UNARY(T, abs, a <= 0 ? 0 - a : +a)
//# sign
VERLAN_UNARY(T, sign, (a > 0) - (a < 0))
//# isnan
VERLAN_UNARY(bool, isnan, a != a)
//# isinf
VERLAN_UNARY(bool, isinf, a == a && a - a != 0)
//# pow
VERLAN_BINARY(pow, VERLAN_MATH::pow(+a, +b))
//# atan2
VERLAN_BINARY(atan2, VERLAN_MATH::atan2(+a, +b))
//# fmod
VERLAN_BINARY(fmod, VERLAN_MATH::fmod(+a, +b))
//# min
VERLAN_BINARY(min, b < a || a != a ? b : a)
//# max
VERLAN_BINARY(max, b > a || a != a ? b : a)
//# step
VERLAN_BINARY(step, b >= a ? 1 : 0)
//# clamp
VERLAN_TERNARY(clamp, min(max(a, b), c))
//# fma
VERLAN_TERNARY(fma, VERLAN_MATH::fma(+a, +b, +c))
//# lerp
VERLAN_TERNARY(lerp, a * (1 - c) + b * c)
//# smoothstep hermite
template <class T> VERLAN_FUNCTION T hermite(T t) { return T(t * t * (3 - 2 * t)); }
VERLAN_TERNARY(smoothstep, hermite(clamp(T((c - a) / (b - a)), T(0), T(1))))
//# countbits count_ones
VERLAN_FUNCTION uint32_t count_ones(uint32_t a) { uint32_t n = 0; for (; a != 0; a &= a - 1) n++; return n; }
VERLAN_UNARY(T, countbits, count_ones(a))

//# firstbitlow
VERLAN_UNARY(T, firstbitlow, a == 0 ? ~0u : count_ones(~uint32_t(a) & (uint32_t(a) - 1)))

//# firstbithigh highest_one
VERLAN_FUNCTION uint32_t highest_one(uint32_t a) { uint32_t n = ~0u; for (; a != 0; a >>= 1) n++; return n; }
VERLAN_UNARY(T, firstbithigh, highest_one(T(-1) < T(0) && a >> 31 ? ~a : a))

//# reversebits mirror_bits
VERLAN_FUNCTION uint32_t mirror_bits(uint32_t a) { uint32_t r = 0; for (int i = 0; i < 32; i++) r = r << 1 | (a >> i & 1); return r; }
VERLAN_UNARY(T, reversebits, mirror_bits(a))

//# modf
template <class T> VERLAN_FUNCTION T modf(T a, T& whole) { whole = trunc(a); return T(isinf(a) ? 0 : a - whole); }
template <class T, int N> VERLAN_FUNCTION Vector<T, N> modf(Vector<T, N> a, Vector<T, N>& whole) VERLAN_EACH(T, modf(a[i], whole[i]))

//# frexp
template <class T> VERLAN_FUNCTION T frexp(T a, int32_t& power) { return T(VERLAN_MATH::frexp(+a, &power)); }
template <class T, int N>
VERLAN_FUNCTION Vector<T, N> frexp(Vector<T, N> a, Vector<int32_t, N>& power) VERLAN_EACH(T, frexp(a[i], power[i]))

//# any
template <int N> VERLAN_FUNCTION bool any(Vector<bool, N> a) { bool r = false; for (int i = 0; i < N; i++) r |= a[i]; return r; }

//# all
template <int N> VERLAN_FUNCTION bool all(Vector<bool, N> a) { bool r = true; for (int i = 0; i < N; i++) r &= a[i]; return r; }

//# dot
template <class T, int N> VERLAN_FUNCTION T dot(Vector<T, N> a, Vector<T, N> b)
{
    T sum = T(a[0] * b[0]);
    for (int i = 1; i < N; i++)
        sum = T(sum + a[i] * b[i]);
    return sum;
}

//# length
template <class T, int N> VERLAN_FUNCTION T length(Vector<T, N> a) { return sqrt(dot(a, a)); }

//# distance
template <class T, int N> VERLAN_FUNCTION T distance(Vector<T, N> a, Vector<T, N> b) { return length(a - b); }

//# normalize
template <class T, int N> VERLAN_FUNCTION Vector<T, N> normalize(Vector<T, N> a) { return a / splat<N>(length(a)); }

//# cross
template <class T> VERLAN_FUNCTION Vector<T, 3> cross(Vector<T, 3> a, Vector<T, 3> b)
{
    return {T(a.y * b.z - a.z * b.y), T(a.z * b.x - a.x * b.z), T(a.x * b.y - a.y * b.x)};
}

//# reflect
template <class T, int N> VERLAN_FUNCTION Vector<T, N> reflect(Vector<T, N> a, Vector<T, N> n) { return a - n * splat<N>(T(2 * dot(n, a))); }

//# refract
template <class T, int N, class E> VERLAN_FUNCTION Vector<T, N> refract(Vector<T, N> a, Vector<T, N> n, E eta)
{
    T cosine = dot(n, a), k = T(1 - eta * eta * (1 - cosine * cosine));
    return k < 0 ? Vector<T, N>{} : a * splat<N>(T(eta)) - n * splat<N>(T(eta * cosine + sqrt(k)));
}

//# transpose
template <class T, size_t R, int C> VERLAN_FUNCTION Array<Vector<T, int(R)>, C> transpose(Array<Vector<T, C>, R> m)
{
    Array<Vector<T, int(R)>, C> r;
    for (size_t i = 0; i < R; i++)
        for (int j = 0; j < C; j++)
            r[j][i] = m[i][j];
    return r;
}

//# mul
template <class T, size_t R, int C> VERLAN_FUNCTION Vector<T, int(R)> mul(Array<Vector<T, C>, R> m, Vector<T, C> v)
{
    Vector<T, int(R)> r;
    for (size_t i = 0; i < R; i++)
        r[i] = dot(m[i], v);
    return r;
}
template <class T, int N, size_t R, int C> VERLAN_FUNCTION Vector<T, C> mul(Vector<T, N> v, Array<Vector<T, C>, R> m)
{
    return mul(transpose(m), v);
}
template <class T, size_t R, int N, size_t K, int C>
VERLAN_FUNCTION Array<Vector<T, C>, R> mul(Array<Vector<T, N>, R> a, Array<Vector<T, C>, K> b)
{
    Array<Vector<T, C>, R> r;
    for (size_t i = 0; i < R; i++)
        r[i] = mul(a[i], b);
    return r;
}

//# determinant
template <class T> VERLAN_FUNCTION T determinant(Array<Vector<T, 2>, 2> m) { return T(m[0].x * m[1].y - m[0].y * m[1].x); }
template <class T, int N, size_t R> VERLAN_FUNCTION T determinant(Array<Vector<T, N>, R> m)
{
    T sum = T(0);
    for (int skipped = 0; skipped < N; skipped++) {
        Array<Vector<T, N - 1>, R - 1> rest;
        for (int i = 1; i < N; i++)
            for (int j = 1; j < N; j++)
                rest[i - 1][j - 1] = m[i][j - (j <= skipped)];
        sum = T(sum + (skipped % 2 ? -1 : 1) * m[0][skipped] * determinant(rest));
    }
    return sum;
}

//# PackHalf2x16
VERLAN_FUNCTION uint32_t PackHalf2x16(Vector<float, 2> v) { return bit_cast<uint32_t>(convert<half>(v)); }

//# UnpackHalf2x16
VERLAN_FUNCTION Vector<float, 2> UnpackHalf2x16(uint32_t p) { return convert<float>(bit_cast<Vector<half, 2>>(p)); }

//# pack_scaled
template <class T, int N> VERLAN_FUNCTION uint32_t pack_scaled(Vector<float, N> v, float lowest, float scale)
{
    return bit_cast<uint32_t>(convert<T>(round(clamp(v, splat<N>(lowest), splat<N>(1.0f)) * splat<N>(scale))));
}

//# unpack_scaled
template <class T, int N> VERLAN_FUNCTION Vector<float, N> unpack_scaled(uint32_t p, float scale)
{
    return max(convert<float>(bit_cast<Vector<T, N>>(p)) / splat<N>(scale), splat<N>(-1.0f));
}

//# PackUnorm4x8
VERLAN_FUNCTION uint32_t PackUnorm4x8(Vector<float, 4> v) { return pack_scaled<uint8_t>(v, 0, 255); }

//# UnpackUnorm4x8
VERLAN_FUNCTION Vector<float, 4> UnpackUnorm4x8(uint32_t p) { return unpack_scaled<uint8_t, 4>(p, 255); }

//# PackSnorm4x8
VERLAN_FUNCTION uint32_t PackSnorm4x8(Vector<float, 4> v) { return pack_scaled<int8_t>(v, -1, 127); }

//# UnpackSnorm4x8
VERLAN_FUNCTION Vector<float, 4> UnpackSnorm4x8(uint32_t p) { return unpack_scaled<int8_t, 4>(p, 127); }

//# PackUnorm2x16
VERLAN_FUNCTION uint32_t PackUnorm2x16(Vector<float, 2> v) { return pack_scaled<uint16_t>(v, 0, 65535); }

//# UnpackUnorm2x16
VERLAN_FUNCTION Vector<float, 2> UnpackUnorm2x16(uint32_t p) { return unpack_scaled<uint16_t, 2>(p, 65535); }

//# PackSnorm2x16
VERLAN_FUNCTION uint32_t PackSnorm2x16(Vector<float, 2> v) { return pack_scaled<int16_t>(v, -1, 32767); }

//# UnpackSnorm2x16
VERLAN_FUNCTION Vector<float, 2> UnpackSnorm2x16(uint32_t p) { return unpack_scaled<int16_t, 2>(p, 32767); }

