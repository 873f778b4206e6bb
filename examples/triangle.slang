// A vertex and a fragment shader in one module.
//     verlan compile examples/triangle.slang -o triangle.spv

struct Camera
{
    float4x4 worldToClip;
};

ConstantBuffer<Camera> camera;
Sampler2D albedo;

struct Varyings
{
    float4 position : SV_Position;
    float2 uv;
};

[shader("vertex")]
Varyings vertexMain(float3 position, float2 uv)
{
    return { mul(camera.worldToClip, float4(position, 1)), uv };
}

[shader("fragment")]
float4 fragmentMain(Varyings input) : SV_Target
{
    return albedo.Sample(input.uv);
}
