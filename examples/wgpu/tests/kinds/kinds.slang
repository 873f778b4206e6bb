// Every kind of binding, and data with awkward padding.

struct Awkward
{
    float first;
    float3x3 matrix;
    float list[2];
    float2 pair;
    row_major float2x3 rows;
    bool flag;
};

uniform float loose;
ConstantBuffer<Awkward> uniforms;
StructuredBuffer<Awkward> elements;
ByteAddressBuffer bytes;
[vk::binding(0, 2)] RWStructuredBuffer<float> results;
AppendStructuredBuffer<uint> list;
Texture2D<float> depths;
SamplerComparisonState comparison;
Texture2D<float> unfiltered;
Texture2D<uint> integers;
RWTexture2D<float> stored;
Texture2D unusedArray[3];

float sum(Awkward it)
{
    return it.first + it.matrix[2][1] + it.list[1] + it.pair.y + it.rows[1][2] + (it.flag ? 32 : 0);
}

// The name is reserved in WGSL.
[shader("compute")] [numthreads(1, 1, 1)]
void filter()
{
    results[0] = sum(uniforms);
    results[1] = sum(elements[1]);
    results[2] = loose + bytes.Load(4);
    results[3] = depths.SampleCmpLevelZero(comparison, 0.5, 1) + unfiltered[uint2(0)] + integers[uint2(0)] + stored[uint2(0)];
    list.Append(1);
}
