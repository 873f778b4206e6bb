// A full-screen fragment shader: drops that melt into a floor.
//     verlan run examples/drops.slang --set time=1 --size 800x260 -o drops.png
import shapes;

uniform float time;

static const float3 SUN = normalize(float3(-2, 3, -1.5));

struct Drops : IShape
{
    float distanceTo(float3 point)
    {
        let index = clamp(round(point.x / 2.4), -2, 2);
        let drop = Sphere(float3(2.4 * index, 0.85 + 0.65 * sin(time + 1.3 * index), 0), 0.75);
        return Blend<Sphere, Ground>(drop, Ground(0), 0.5).distanceTo(point);
    }
}

// How far a ray goes, and how nearly it is blocked on the way.
float march<S : IShape>(S shape, float3 origin, float3 direction, out float clearance)
{
    var length = 0.03;
    clearance = 1;
    for (int step = 0; step < 100 && length < 40; step++)
    {
        let gap = shape.distanceTo(origin + length * direction);
        clearance = min(clearance, 6 * gap / length);
        if (gap < 1e-3)
            break;
        length += gap;
    }
    return length;
}

float3 sky(float3 direction)
{
    return lerp(float3(0.9, 0.8, 0.75), float3(0.2, 0.4, 0.9), saturate(2 * direction.y));
}

float3 shade<S : IShape>(S shape, float3 origin, float3 direction)
{
    float unused, sunlight;
    let length = march(shape, origin, direction, unused);
    let point = origin + length * direction;
    let normal = normalAt(shape, point);
    march(shape, point, SUN, sunlight);

    let paint = 0.5 + 0.45 * cos(0.5 * point.x + float3(0, 2, 4));
    let albedo = lerp(float3(0.6), paint * paint, smoothstep(0, 0.3, point.y));
    let mirrored = reflect(direction, normal);
    let direct = saturate(sunlight) * saturate(dot(normal, SUN));
    let gloss = 0.03 + 0.4 * pow(saturate(1 + dot(direction, normal)), 4);
    let color = albedo * (0.35 * sky(normal) + direct) + gloss * sky(mirrored) + direct * pow(saturate(dot(mirrored, SUN)), 60);
    return lerp(color, sky(direction), smoothstep(12, 32, length));
}

[shader("fragment")]
float4 main(float2 uv) : SV_Target
{
    let pixel = float2(ddx(uv.x), ddy(uv.y));
    float3 sum = 0;
    for (int i = 0; i < 4; i++)
    {
        let offset = (uv + pixel * (float2(i % 2, i / 2) - 0.5) / 2 - 0.5) * float2(pixel.y / pixel.x, -1);
        sum += shade(Drops(), float3(0, 2.6, -11), normalize(float3(offset + float2(0, -0.36), 2.6)));
    }
    return float4(sqrt(saturate(sum / 4)), 1);
}
