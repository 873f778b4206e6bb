RWStructuredBuffer<float> values;
[shader("compute")] [numthreads(1, 1, 1)] void main() {
    float x = values[0];
    bool c = x > 0;
    spirv_asm { OpBranchConditional $c %a %a; %a = OpLabel }; //~ error V0701 OpSelectionMerge
    spirv_asm { %a = OpLabel; OpBranch %a; %b = OpLabel }; //~ error V0702 backwards
    x = spirv_asm {
        OpSelectionMerge %end None; OpBranchConditional $c %then %end;
        %then = OpLabel; %y : $$float = OpFNegate $x; OpBranch %end;
        %end = OpLabel;
        result : $$float = OpFNegate %y //~ error V0702 every path
    };
    x = spirv_asm {
        %start = OpLabel; OpSelectionMerge %end None; OpBranchConditional $c %then %end;
        %then = OpLabel; OpBranch %end;
        %end = OpLabel;
        result : $$float = OpPhi $x %then //~ error V0702 each label
    };
    x = spirv_asm { result : $$float = OpFNegate $x; %more : $$float = OpFNegate $x }; //~ error V0702 the last value
    values[0] = x;
}
