//@ buffer values: f32 4 9
//@ buffer count: u32 10
//@ expect values: f32 4 19
//@ expect count: u32 12
//@ count 1: OpCapability Float64
RWStructuredBuffer<float> values;
RWStructuredBuffer<uint> count;

T rootPlusSquare<T : __BuiltinFloatingPointType>(T x, T y) {
    return spirv_asm {
        OpCapability Float64;
        %root : $$T = OpExtInst glsl450 Sqrt $x;
        OpFMul $$T %square $y $y;
        result : $$T = OpFAdd %root %square
    };
}

[numthreads(2, 1, 1)]
void main() {
    uint i = spirv_asm { OpCapability Float64; result : $$uint = OpLoad builtin(LocalInvocationIndex : uint) };
    uint old = spirv_asm { result : $$uint = OpAtomicIAdd &count[0] Device None $(i * 2) };
    values[i] = rootPlusSquare(values[i], i == 0 ? sqrt(2.0) : 4.0);
}
