// Reinterpreting, counting and moving bits.

// An operand of another width is first converted to the result's width, keeping its kind.
#define REINTERPRET_AS(name, Result, Float, Integer) \
    WITH(T, Result) name<T : __Arithmetic>(T x) { \
        if (IS_FLOAT(T)) return BITCAST(T, Result, CONVERT(T, Float, x)); \
        else return BITCAST(T, Result, CONVERT(T, Integer, x)); \
    }

REINTERPRET_AS(asfloat, float, float, uint)
REINTERPRET_AS(asint, int, float, int)
REINTERPRET_AS(asuint, uint, float, uint)
REINTERPRET_AS(asfloat16, float16_t, float16_t, uint16_t)
REINTERPRET_AS(asint16, int16_t, float16_t, int16_t)
REINTERPRET_AS(asuint16, uint16_t, float16_t, uint16_t)

// Defines `name` for vectors, from `name` for scalars.
#define FOR_EACH_ELEMENT(name, Result, Element) \
    vector<Result, N> name<let N : int>(vector<Element, N> x) { \
        vector<Result, N> mapped; \
        UNROLLED(i, N) mapped[i] = name(x[i]); \
        return mapped; \
    }

// The halves of a 64-bit value go through `uint2`, so that a `double` does not need 64-bit integers.
double asdouble(uint low, uint high) { return __bitcast<double>(uint2(low, high)); }

vector<double, N> asdouble<let N : int>(vector<uint, N> low, vector<uint, N> high) {
    vector<double, N> joined;
    UNROLLED(i, N) joined[i] = asdouble(low[i], high[i]);
    return joined;
}

matrix<double, R, C> asdouble<let R : int, let C : int>(matrix<uint, R, C> low, matrix<uint, R, C> high) {
    matrix<double, R, C> joined;
    UNROLLED(row, R) joined[row] = asdouble(low[row], high[row]);
    return joined;
}

void asuint<T : __Floating>(T x, out WITH(T, uint) low, out WITH(T, uint) high) {
    low = __word(x, 0);
    high = __word(x, 1);
}

[__perRow] WITH(T, uint) __word<T : __Floating>(T x, int which) {
    uint4 words = uint4(__bitcast<uint2>(__convert<double>(x))[which], 0, 0, 0);
    if (sizeof(T) >= 2 * ELEMENT_BYTES(T)) words.y = __bitcast<uint2>(__convert<double2>(x).y)[which];
    if (sizeof(T) >= 3 * ELEMENT_BYTES(T)) words.z = __bitcast<uint2>(__convert<double3>(x).z)[which];
    if (sizeof(T) >= 4 * ELEMENT_BYTES(T)) words.w = __bitcast<uint2>(__convert<double4>(x).w)[which];
    return CONVERT(T, uint, words);
}

// Vulkan has these four only for 32 bits.
__intrinsic_op(countbits) T __countBits<T>(T x);
__intrinsic_op(reversebits) T __reverseBits<T>(T x);
__intrinsic_op(firstbitlow) T __firstBitLow<T>(T x);
__intrinsic_op(firstbithigh) T __firstBitHigh<T>(T x);

#define LOW_WORD(x) CONVERT(T, uint, x)
#define HIGH_WORD(x) CONVERT(T, uint, x >> T(32))

[__perRow] WITH(T, uint) countbits<T : __Integral>(T x) {
    if (ELEMENT_BYTES(T) == 8) return __countBits(LOW_WORD(x)) + __countBits(HIGH_WORD(x));
    else if (ELEMENT_BYTES(T) == 4) return __countBits(LOW_WORD(x));
    else return __countBits(LOW_WORD(x) << uint(32 - 8 * ELEMENT_BYTES(T)));
}

[__perRow] T reversebits<T : __Integral>(T x) {
    if (ELEMENT_BYTES(T) == 4) return __reverseBits(x);
    else if (ELEMENT_BYTES(T) < 4) return __convert<T>(__reverseBits(LOW_WORD(x)) >> uint(32 - 8 * ELEMENT_BYTES(T)));
    else return __convert<T>(__reverseBits(LOW_WORD(x))) << T(32) | __convert<T>(__reverseBits(HIGH_WORD(x)));
}

// A search that finds nothing gives all ones, which `| 32` leaves as it is.
[__perRow] WITH(T, uint) firstbitlow<T : __Integral>(T x) {
    if (ELEMENT_BYTES(T) <= 4) return __firstBitLow(LOW_WORD(x));
    else return min(__firstBitLow(LOW_WORD(x)), __firstBitLow(HIGH_WORD(x)) | 32u);
}

[__perRow] WITH(T, uint) firstbithigh<T : __Integral>(T x) {
    if (ELEMENT_BYTES(T) == 8) {
        T bits = x;
        if (IS_SIGNED(T)) bits = x ^ (x >> T(63));
        let high = HIGH_WORD(bits);
        return __select(high != 0u, __firstBitHigh(high) | 32u, __firstBitHigh(LOW_WORD(bits)));
    } else if (IS_SIGNED(T)) return CONVERT(T, uint, __firstBitHigh(CONVERT(T, int, x)));
    else return __firstBitHigh(LOW_WORD(x));
}

[__slangOnly] T bitfieldExtract<T : __Integral>(T value, uint offset, uint count) {
    uint width = uint(8 * ELEMENT_BYTES(T));
    return count == 0 ? T(0) : value << T(width - offset - count) >> T(width - count);
}

[__slangOnly] T bitfieldInsert<T : __Integral>(T base, T insert, uint offset, uint count) {
    T mask = count == 0 ? T(0) : ~(~T(1) << T(count - 1)) << T(offset);
    return (base & ~mask) | (insert << T(offset) & mask);
}

// The sum of the absolute differences of four bytes at each of four offsets; a reference byte of zero is skipped.
uint4 msad4(uint reference, uint2 source, uint4 sums) {
    uint4 wanted = unpack_u8u32(reference);
    UNROLLED(i, 4) {
        uint4 bytes = unpack_u8u32(i == 0 ? source.x : source.x >> (8 * i) | source.y << (32 - 8 * i));
        sums[i] += dot(uint4(wanted != 0u), max(wanted, bytes) - min(wanted, bytes));
    }
    return sums;
}

[__hlslOnly] uint2 AddUint64(uint2 a, uint2 b) { return uint2(a.x + b.x, a.y + b.y + uint(a.x + b.x < a.x)); }
[__hlslOnly] uint4 AddUint64(uint4 a, uint4 b) { return uint4(AddUint64(a.xy, b.xy), AddUint64(a.zw, b.zw)); }
