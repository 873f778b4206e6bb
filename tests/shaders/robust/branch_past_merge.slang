RWStructuredBuffer<int> values;

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    let isSet = values[0] != 0;
    spirv_asm {
        OpSelectionMerge %merge None; //~ error V0702 must meet at this label
        OpBranchConditional $isSet %set %merge;
        %set = OpLabel;
        OpBranch %beyond;
        %merge = OpLabel;
        %beyond = OpLabel;
    };
}
