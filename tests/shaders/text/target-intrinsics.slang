//@ slangc -entry run -stage compute -target glsl
//@ buffer values: u32 0x01020304 0 0
//@ expect values: u32 0x01020304 3 6
//@ has: #extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
//@ has: u8vec4
// A type and functions that the compiler does not know.
RWStructuredBuffer<uint> values;

__target_intrinsic(glsl, "u8vec4")
struct Bytes {
    uint second() { __intrinsic_asm "uint($0.y)"; }
}

__glsl_extension(GL_EXT_shader_explicit_arithmetic_types_int8)
__glsl_extension(GL_EXT_shader_explicit_arithmetic_types_int32)
__target_intrinsic(glsl, "unpack8($0)")
Bytes split(uint word);

uint larger(uint a, uint b) { __intrinsic_asm "max"; }

[numthreads(1, 1, 1)]
void run() {
    values[1] = split(values[0]).second();
    values[2] = larger(values[1] * 2, 5);
}
