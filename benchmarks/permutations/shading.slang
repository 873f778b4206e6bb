// The library of the shader that is compiled in 1,000 permutations.

struct Surface
{
    float3 position;
    float3 normal;
    float3 albedo;
    float roughness;
}

struct Light
{
    float3 position;
    float range;
    float3 color;
}

float3 shade(Surface surface, Light light, float3 toEye)
{
    float3 offset = light.position - surface.position;
    float3 toLight = normalize(offset);
    float falloff = saturate(1 - dot(offset, offset) / (light.range * light.range));
    float gloss = pow(saturate(dot(surface.normal, normalize(toLight + toEye))), 2 / surface.roughness);
    return (surface.albedo + gloss) * saturate(dot(surface.normal, toLight)) * light.color * falloff;
}

float3 fog(float3 color, float distance) { return lerp(float3(0.6, 0.7, 0.8), color, exp(-0.02 * distance)); }

float3 toneMap(float3 color) { return color / (1 + color); }

float3 toGamma(float3 color) { return pow(color, 1 / 2.2); }
