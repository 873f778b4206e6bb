// Paints the texture of the scene.

struct Pattern
{
    uint squareSize;
    float3 colors[2];
};

[format("rgba8")] WTexture2D<float4> image;

[shader("compute")]
[numthreads(8, 8, 1)]
void paint(uint2 texel : SV_DispatchThreadID, uniform Pattern pattern)
{
    let square = texel / pattern.squareSize;
    image.Store(texel, float4(pattern.colors[(square.x + square.y) % 2], 1));
}
