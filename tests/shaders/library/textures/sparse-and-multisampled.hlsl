//@ dxc -T ps_6_0 -E main
//@ has: OpImageSparseSampleImplicitLod...ConstOffset|MinLod
//@ has: OpImageSparseFetch
//@ has: OpImageSparseTexelsResident
//@ count 2: OpImageFetch...Sample
//@ has: OpImageQuerySamples
//@ has: OpImageQueryLod
//@ has: OpTypeImage %float SubpassData
Texture2D<float4> colors;
Texture2DMS<float4> samples;
[[vk::input_attachment_index(0)]] SubpassInput previous;
SamplerState s;

float4 main(float2 at : AT) : SV_Target {
    uint first, second;
    float4 color = colors.Sample(s, at, int2(1, 1), 0.5, first) + colors.Load(int3(at, 0), 0, second);
    if (CheckAccessFullyMapped(first) && CheckAccessFullyMapped(second)) return color;
    color = samples.Load(int2(at), 1) + samples.sample[2][uint2(at)] + samples.GetSamplePosition(1).xyxy;
    return color * colors.CalculateLevelOfDetail(s, at) + previous.SubpassLoad();
}
