// The running sums of each block of 256 numbers, in shared memory.
//     verlan compile examples/prefix_sum.comp.hlsl -o prefix_sum.spv

#define BLOCK 256

RWStructuredBuffer<uint> numbers : register(u0);
RWStructuredBuffer<uint> blockTotals : register(u1);

groupshared uint sums[BLOCK];

[numthreads(BLOCK, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint3 block : SV_GroupID, uint lane : SV_GroupIndex)
{
    sums[lane] = numbers[id.x];
    [unroll] for (uint stride = 1; stride < BLOCK; stride *= 2)
    {
        GroupMemoryBarrierWithGroupSync();
        uint earlier = lane >= stride ? sums[lane - stride] : 0;
        GroupMemoryBarrierWithGroupSync();
        sums[lane] += earlier;
    }
    numbers[id.x] = sums[lane];
    if (lane == BLOCK - 1)
        blockTotals[block.x] = sums[lane];
}
