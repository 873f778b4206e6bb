// An intrinsic of your own, written as the core library writes its own.
//     verlan compile examples/intrinsic.slang --target spirv-asm

// The high half of a 64-bit product.
uint multiplyHigh(uint a, uint b)
{
    __target_switch
    {
    case spirv:
        return spirv_asm
        {
            %Halves = OpTypeStruct $$uint $$uint;
            %product : %Halves = OpUMulExtended $a $b;
            result : $$uint = OpCompositeExtract %product 1
        };
    default:
        return uint((uint64_t(a) * b) >> 32);
    }
}

RWStructuredBuffer<uint> hashes;
uniform uint bucketCount;

[shader("compute")]
[numthreads(64, 1, 1)]
void main(uint index : SV_DispatchThreadID)
{
    hashes[index] = multiplyHigh(hashes[index], bucketCount);
}
