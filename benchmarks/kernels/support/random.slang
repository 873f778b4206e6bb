// Numbers that depend only on a seed, so that the kernels need no input files.

uint hash(uint x)
{
    x = x * 747796405u + 2891336453u;
    x = ((x >> ((x >> 28) + 4)) ^ x) * 277803737u;
    return (x >> 22) ^ x;
}

// From 0 up to 1.
float unit(uint seed) { return float(hash(seed) >> 8) / 16777216.0; }

struct Random
{
    uint state;

    [mutating] float next()
    {
        state = hash(state);
        return float(state >> 8) / 16777216.0;
    }

    [mutating] float3 direction()
    {
        float z = 2 * next() - 1;
        float angle = 6.2831853 * next();
        return float3(sqrt(1 - z * z) * float2(cos(angle), sin(angle)), z);
    }
}
