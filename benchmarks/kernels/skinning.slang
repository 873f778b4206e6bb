// Blends four of 64 bone matrices for each of 65,536 vertices, and lights the result with eight lights.
//@ buffer 0: f32 0.125*2048
//@ buffer 1: f32 0*524288
//@ dispatch: 1024
//@ has: GLCompute
import support.random;

struct Bone { float4x4 pose; float4x4 inverseBind; }
struct Vertex { float4 position; float4 color; }

StructuredBuffer<Bone> bones;
RWStructuredBuffer<Vertex> vertices;

float3 shade(float3 position, float3 normal, float3 light)
{
    float3 toLight = light - position;
    float3 halfway = normalize(normalize(toLight) + float3(0, 0, 1));
    float gloss = pow(max(dot(normal, halfway), 0.01), 16);
    return (saturate(dot(normal, normalize(toLight))) * float3(0.8, 0.6, 0.5) + gloss) / (1 + dot(toLight, toLight));
}

[shader("compute")] [numthreads(64, 1, 1)]
void main(uint index : SV_DispatchThreadID)
{
    Random random = { index };
    float3 position = random.direction();
    float4x4 blend = float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
    for (int influence = 0; influence < 4; influence++)
    {
        Bone bone = bones[hash(4 * index + influence) % 64];
        blend += random.next() * mul(bone.pose, bone.inverseBind);
    }
    Vertex vertex = { mul(blend, float4(position, 1)), float4(0, 0, 0, 1) };
    float3 normal = normalize(mul((float3x3)blend, position));
    for (int light = 0; light < 8; light++)
        vertex.color.rgb += shade(vertex.position.xyz, normal, float3(light - 4, 3, 2));
    vertices[index] = vertex;
}
