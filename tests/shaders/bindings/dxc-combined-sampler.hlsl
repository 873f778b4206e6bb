// The sampler takes its texture's shift.
//@ dxc -T ps_6_0 -E main -fvk-t-shift 10 0 -fvk-s-shift 20 0
//@ has: OpDecorate %albedo Binding 11
//@ has: OpDecorate %filter Binding 11
//@ has: OpImage %
[[vk::combinedImageSampler]] Texture2D albedo : register(t1);
[[vk::combinedImageSampler]] SamplerState filter : register(s1);

float4 main(float2 uv : UV) : SV_Target { return albedo.Sample(filter, uv); }
