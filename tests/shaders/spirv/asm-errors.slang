RWStructuredBuffer<float> values;
[shader("compute")] [numthreads(1, 1, 1)] void main() {
    float x = values[0];
    x = spirv_asm { result : $$float = OpFAdd $x }; //~ error V0701 lacks an operand
    x = spirv_asm { result : $$float = OpFNegate $x $x }; //~ error V0701 too many
    x = spirv_asm { result : $$float = OpFNegation $x }; //~ error V0700 no opcode
    x = spirv_asm { result : $$float = OpExtInst glsl450 Sine $x }; //~ error V0700 Sine
    x = spirv_asm { result : $$float = OpFNegate %y; %y : $$float = OpFNegate $x }; //~ error V0702 before it is defined
    spirv_asm { OpMemoryBarrier Galaxy None }; //~ error V0700 Galaxy
    values[0] = x;
}
