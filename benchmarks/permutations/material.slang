// LIGHTS, TAPS and FEATURES each take ten values.
import shading;

cbuffer Frame
{
    Light lights[LIGHTS];
    float3 eye;
}
Texture2D albedoMap;
SamplerState linearSampler;

[shader("fragment")]
float4 main(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD) : SV_Target
{
    Surface surface = { position, normalize(normal), float3(0), 0.3 };
    for (int tap = 0; tap < TAPS; tap++)
        surface.albedo += albedoMap.Sample(linearSampler, uv + 0.001 * tap).rgb / TAPS;
    float3 color = 0;
    for (int i = 0; i < LIGHTS; i++)
        color += shade(surface, lights[i], normalize(eye - position));
#if FEATURES & 1
    color = fog(color, length(eye - position));
#endif
#if FEATURES & 2
    color = toneMap(color);
#endif
#if FEATURES & 4
    color = toGamma(color);
#endif
#if FEATURES & 8
    color = saturate(color);
#endif
    return float4(color, 1);
}
