// Physically based shading of point lights. The `.frag` in the name gives the stage of `main`.
//     verlan compile examples/lighting.frag.hlsl -o lighting.spv
//     verlan dxc -spirv -T ps_6_0 examples/lighting.frag.hlsl -Fo lighting.spv

static const float PI = 3.14159265;

struct Light
{
    float3 position;
    float range;
    float3 color;
    float intensity;
};

cbuffer Frame : register(b0)
{
    float3 eye;
    uint lightCount;
};

StructuredBuffer<Light> lights : register(t1);
Texture2D albedoMap : register(t2);
Texture2D<float2> metalRoughnessMap : register(t3);
SamplerState trilinear : register(s4);

float3 reflectance(float3 normal, float3 toEye, float3 toLight, float3 albedo, float metal, float roughness)
{
    float3 halfway = normalize(toEye + toLight);
    float alpha2 = pow(roughness, 4);
    float facing = saturate(dot(normal, halfway));
    float spread = facing * facing * (alpha2 - 1) + 1;
    float distribution = alpha2 / (PI * spread * spread);

    float2 cosines = saturate(float2(dot(normal, toEye), dot(normal, toLight)));
    float2 masking = cosines + sqrt(alpha2 + (1 - alpha2) * cosines * cosines);
    float3 headOn = lerp(0.04, albedo, metal);
    float3 fresnel = headOn + (1 - headOn) * pow(1 - saturate(dot(halfway, toEye)), 5);

    float3 diffuse = (1 - fresnel) * (1 - metal) * albedo / PI;
    return (diffuse + fresnel * distribution / (masking.x * masking.y)) * cosines.y;
}

float4 main(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD) : SV_Target
{
    float4 albedo = albedoMap.Sample(trilinear, uv);
    clip(albedo.a - 0.5);
    float2 surface = metalRoughnessMap.Sample(trilinear, uv);

    float3 radiance = 0;
    for (uint i = 0; i < lightCount; i++)
    {
        Light light = lights[i];
        float3 offset = light.position - position;
        float falloff = saturate(1 - length(offset) / light.range) / dot(offset, offset);
        radiance += light.color * light.intensity * falloff *
            reflectance(normalize(normal), normalize(eye - position), normalize(offset), albedo.rgb, surface.x, surface.y);
    }
    return float4(radiance, 1);
}
