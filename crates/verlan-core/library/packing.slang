// Several small numbers in one word.

typealias int8_t4_packed = uint;
typealias uint8_t4_packed = uint;

float2 __unpackHalves(uint packed) { RETURN_GLSL(float2, UnpackHalf2x16 $packed) }
uint __packHalves(float2 pair) { RETURN_GLSL(uint, PackHalf2x16 $pair) }

float __halfToFloat(uint bits) { return __unpackHalves(bits).x; }
uint __floatToHalf(float x) { return __packHalves(float2(x, 0)); }
FOR_EACH_ELEMENT(__halfToFloat, float, uint)
FOR_EACH_ELEMENT(__floatToHalf, uint, float)

#define HALF_CONVERSION(name, function, Result, Operand) \
    [__perRow] WITH(T, Result) name<T : __Arithmetic>(T x) { \
        if (HAS_ELEMENTS(T, 1)) return CONVERT(T, Result, function(__convert<Operand>(x))); \
        else if (HAS_ELEMENTS(T, 2)) return CONVERT(T, Result, function(__convert<Operand##2>(x))); \
        else if (HAS_ELEMENTS(T, 3)) return CONVERT(T, Result, function(__convert<Operand##3>(x))); \
        else return CONVERT(T, Result, function(__convert<Operand##4>(x))); \
    }

HALF_CONVERSION(f16tof32, __halfToFloat, float, uint)
HALF_CONVERSION(f32tof16, __floatToHalf, uint, float)
[__slangOnly] [OverloadRank(1)] float f16tof32(float16_t x) { return float(x); }
[__slangOnly] [OverloadRank(1)] vector<float, N> f16tof32<let N : int>(vector<float16_t, N> x) {
    return vector<float, N>(x);
}
[__slangOnly] WITH(T, float16_t) f32tof16_<T : __Floating>(T x) { return CONVERT(T, float16_t, x); }

uint4 unpack_u8u32(uint packed) { return uint4(packed) >> uint4(0, 8, 16, 24) & 0xffu; }
int4 unpack_s8s32(uint packed) { return int4(int(packed)) << int4(24, 16, 8, 0) >> 24; }
uint16_t4 unpack_u8u16(uint packed) { return uint16_t4(unpack_u8u32(packed)); }
int16_t4 unpack_s8s16(uint packed) { return int16_t4(unpack_s8s32(packed)); }

uint pack_u8<T : __Integral>(T values) {
    uint4 bytes = (__convert<uint4>(values) & 0xffu) << uint4(0, 8, 16, 24);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}

uint pack_s8<T : __Integral>(T values) { return pack_u8(values); }
uint pack_clamp_u8<T : __Integral>(T values) { return pack_u8(clamp(__convert<int4>(values), 0, 255)); }
uint pack_clamp_s8<T : __Integral>(T values) { return pack_u8(clamp(__convert<int4>(values), -128, 127)); }

#define PACKED_DOT(Sum, name, instruction, unpack) \
    Sum name(uint a, uint b, Sum sum) { \
        __target_switch { \
        case spirv: return sum + spirv_asm { result : $$Sum = instruction $a $b PackedVectorFormat4x8Bit }; \
        default: return sum + dot(unpack(a), unpack(b)); \
        } \
    }

PACKED_DOT(uint, dot4add_u8packed, OpUDot, unpack_u8u32)
PACKED_DOT(int, dot4add_i8packed, OpSDot, unpack_s8s32)
float dot2add(half2 a, half2 b, float sum) { return sum + float(dot(a, b)); }

int4 D3DCOLORtoUBYTE4(float4 color) { return int4(color.zyxw * 255.001953); }

// Slang's names.
[__slangOnly] uint4 unpackUint4x8ToUint32(uint packed) { return unpack_u8u32(packed); }
[__slangOnly] uint16_t4 unpackUint4x8ToUint16(uint packed) { return unpack_u8u16(packed); }
[__slangOnly] int4 unpackInt4x8ToInt32(uint packed) { return unpack_s8s32(packed); }
[__slangOnly] int16_t4 unpackInt4x8ToInt16(uint packed) { return unpack_s8s16(packed); }
[__slangOnly] uint packUint4x8<T : __Integral>(T values) { return pack_u8(values); }
[__slangOnly] uint packInt4x8<T : __Integral>(T values) { return pack_s8(values); }
[__slangOnly] uint packUint4x8Clamp<T : __Integral>(T values) { return pack_clamp_u8(values); }
[__slangOnly] uint packInt4x8Clamp<T : __Integral>(T values) { return pack_clamp_s8(values); }

#define PACKED_FLOATS(Format, count) \
    [__slangOnly] uint pack##Format(float##count values) { RETURN_GLSL(uint, Pack##Format $values) } \
    [__slangOnly] float##count unpack##Format##ToFloat(uint packed) { \
        RETURN_GLSL(float##count, Unpack##Format $packed) \
    } \
    [__slangOnly] half##count unpack##Format##ToHalf(uint packed) { \
        return half##count(unpack##Format##ToFloat(packed)); \
    }

PACKED_FLOATS(Unorm4x8, 4)
PACKED_FLOATS(Snorm4x8, 4)
PACKED_FLOATS(Unorm2x16, 2)
PACKED_FLOATS(Snorm2x16, 2)
PACKED_FLOATS(Half2x16, 2)
