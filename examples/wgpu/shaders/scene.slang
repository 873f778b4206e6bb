// A textured mesh under one distant light.

struct View
{
    float4x4 worldToClip;
    float3 towardLight;
    float ambient;
};

struct Material
{
    float3 tint;
    Sampler2D albedo;
};

ConstantBuffer<View> view;
ParameterBlock<Material> material;

struct Varyings
{
    float4 position : SV_Position;
    float3 normal;
    float2 uv;
};

[shader("vertex")]
Varyings place(float3 position, float3 normal, float2 uv)
{
    return { mul(view.worldToClip, float4(position, 1)), normal, uv };
}

[shader("fragment")]
float4 shade(Varyings input) : SV_Target
{
    let light = view.ambient + saturate(dot(normalize(input.normal), view.towardLight));
    return float4(light * material.tint * material.albedo.Sample(input.uv).rgb, 1);
}
