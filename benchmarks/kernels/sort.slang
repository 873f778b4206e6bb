// A bitonic sort of keys with payloads, in shared memory: 128 lists of 512.
//@ buffer 0: f32 0*131072
//@ dispatch: 128
//@ has: GLCompute
import support.random;

interface IKeyed { float key(); }

struct Particle : IKeyed
{
    float depth;
    float label;

    float key() { return depth; }
}

RWStructuredBuffer<Particle> sorted;

static const uint count = 512;
groupshared Particle list[count];

bool order<T : IKeyed>(inout T first, inout T second, bool rising)
{
    if (first.key() > second.key() != rising)
        return false;
    T held = first;
    first = second;
    second = held;
    return true;
}

[shader("compute")] [numthreads(count / 2, 1, 1)]
void main(uint group : SV_GroupID, uint thread : SV_GroupIndex)
{
    for (uint i = thread; i < count; i += count / 2)
        list[i] = Particle(unit(group * count + i), i);
    for (uint run = 2; run <= count; run *= 2)
        for (uint stride = run / 2; stride > 0; stride /= 2)
        {
            GroupMemoryBarrierWithGroupSync();
            uint low = 2 * thread - (thread & (stride - 1));
            Particle first = list[low], second = list[low + stride];
            if (order(first, second, (low & run) == 0))
            {
                list[low] = first;
                list[low + stride] = second;
            }
        }
    GroupMemoryBarrierWithGroupSync();
    for (uint i = thread; i < count; i += count / 2)
        sorted[group * count + i] = list[i];
}
