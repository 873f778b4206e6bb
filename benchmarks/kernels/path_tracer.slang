// Spheres of three materials, reached through an interface: 128 x 128 pixels, 8 paths each.
//@ buffer 0: f32 0*65536
//@ dispatch: 16x16
//@ has: GLCompute
import support.random;

RWStructuredBuffer<float4> image;

static const uint size = 128;
static const int paths = 8;
static const int bounces = 6;

struct Ray { float3 origin; float3 direction; }
struct Hit { float distance; float3 position; float3 normal; int sphere; }
struct Sphere { float3 center; float radius; float3 color; int material; }

static const Sphere spheres[8] = {
    { float3(0, -100, 0), 100, float3(0.6, 0.6, 0.6), 0 },
    { float3(0, 1, 0), 1, float3(1, 1, 1), 2 },
    { float3(-2.1, 1, 0), 1, float3(0.8, 0.3, 0.2), 0 },
    { float3(2.1, 1, 0), 1, float3(0.8, 0.7, 0.5), 1 },
    { float3(-1, 0.4, -1.8), 0.4, float3(0.2, 0.7, 0.3), 1 },
    { float3(1, 0.4, -1.8), 0.4, float3(0.2, 0.3, 0.8), 0 },
    { float3(0, 0.3, -2.6), 0.3, float3(1, 0.9, 0.9), 2 },
    { float3(0, 2.5, 4), 2.5, float3(0.9, 0.9, 0.9), 1 },
};

interface IMaterial
{
    float3 scatter(float3 incoming, float3 normal, inout Random random);
}

struct Matte : IMaterial
{
    float3 scatter(float3 incoming, float3 normal, inout Random random) { return normal + 0.999 * random.direction(); }
}

struct Metal : IMaterial
{
    float roughness;

    float3 scatter(float3 incoming, float3 normal, inout Random random)
    {
        return reflect(incoming, normal) + roughness * random.direction();
    }
}

struct Glass : IMaterial
{
    float index;

    float3 scatter(float3 incoming, float3 normal, inout Random random)
    {
        bool enters = dot(incoming, normal) < 0;
        float3 facing = enters ? normal : -normal;
        float3 bent = refract(incoming, facing, enters ? 1 / index : index);
        float head = (index - 1) / (index + 1);
        float reflectance = lerp(head * head, 1, pow(max(1 + dot(incoming, facing), 1e-6), 5));
        if (all(bent == 0) || random.next() < reflectance)
            return reflect(incoming, facing);
        return bent;
    }
}

IMaterial materialOf(Sphere sphere)
{
    switch (sphere.material)
    {
    case 0: return Matte();
    case 1: return Metal(0.1);
    default: return Glass(1.5);
    }
}

bool intersect(Ray ray, Sphere sphere, out float distance)
{
    float3 offset = ray.origin - sphere.center;
    float b = dot(offset, ray.direction);
    float discriminant = b * b - dot(offset, offset) + sphere.radius * sphere.radius;
    distance = 0;
    if (discriminant < 0)
        return false;
    float root = sqrt(discriminant);
    distance = -b - root > 0.01 ? -b - root : -b + root;
    return distance > 0.01;
}

Optional<Hit> trace(Ray ray)
{
    Hit hit = { 1e9, float3(0), float3(0), -1 };
    for (int i = 0; i < 8; i++)
    {
        float distance;
        if (intersect(ray, spheres[i], distance) && distance < hit.distance)
        {
            hit.distance = distance;
            hit.sphere = i;
        }
    }
    if (hit.sphere < 0)
        return none;
    hit.position = ray.origin + hit.distance * ray.direction;
    hit.normal = normalize(hit.position - spheres[hit.sphere].center);
    return hit;
}

float3 radiance(Ray ray, inout Random random)
{
    float3 throughput = 1;
    for (int bounce = 0; bounce < bounces; bounce++)
    {
        let hit = trace(ray);
        if (!hit.hasValue)
            return throughput * lerp(float3(1), float3(0.5, 0.7, 1), 0.5 + 0.5 * ray.direction.y);
        Sphere sphere = spheres[hit.value.sphere];
        throughput *= sphere.color;
        ray.direction = normalize(materialOf(sphere).scatter(ray.direction, hit.value.normal, random));
        ray.origin = hit.value.position;
    }
    return 0;
}

[shader("compute")] [numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID)
{
    Random random = { pixel.y * size + pixel.x };
    float3 sum = 0;
    for (int path = 0; path < paths; path++)
    {
        float x = (pixel.x + random.next()) / size;
        float y = (pixel.y + random.next()) / size;
        Ray ray = { float3(0, 1.5, -7), normalize(float3(x - 0.5, 0.4 - y, 1)) };
        sum += radiance(ray, random);
    }
    image[pixel.y * size + pixel.x] = float4(sum / paths, 1);
}
