// Labels, phis, declarations that the module already has, and a built-in that the entry point also reads.
//@ buffer values: i32 -5 7
//@ expect values: i32 5 15
//@ count 1: OpTypeInt 32 1
//@ count 1: BuiltIn LocalInvocationIndex
//@ count 1: OpCapability Int16
RWStructuredBuffer<int> values;

int magnitude(int x) {
    return spirv_asm {
        OpCapability Int16;
        %int = OpTypeInt 32 1;
        %zero : %int = OpConstant 0;
        %negative : $$bool = OpSLessThan $x %zero;
        OpSelectionMerge %merge None;
        OpBranchConditional %negative %flip %keep;
        %flip = OpLabel;
        %flipped : %int = OpSNegate $x;
        OpBranch %merge;
        %keep = OpLabel;
        OpBranch %merge;
        %merge = OpLabel;
        result : $$int = OpPhi %flipped %flip $x %keep
    };
}

[shader("compute")] [numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
    int same = spirv_asm { result : $$int = OpLoad builtin(LocalInvocationIndex : int) };
    values[i] = magnitude(values[i]) + same * (magnitude(-values[i]) + 1);
}
