// Modules, interfaces and generics.
//     verlan compile examples/raymarch.slang -o raymarch.spv
import shapes;

ConstantBuffer<Blend<Sphere, Ground>> scene;
RWTexture2D<float4> image;

Optional<float3> march<S : IShape>(S shape, float3 origin, float3 direction)
{
    var point = origin;
    for (int step = 0; step < 128; step++)
    {
        let gap = shape.distanceTo(point);
        if (gap < 1e-3)
            return point;
        point += gap * direction;
    }
    return none;
}

[shader("compute")]
[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID)
{
    float2 size;
    image.GetDimensions(size.x, size.y);
    let direction = normalize(float3((float2(pixel) - size / 2) / size.y * float2(1, -1), 1));

    Blend<Sphere, Ground> shape = scene;
    var color = float3(0.5, 0.7, 1);
    if (let hit = march(shape, float3(0, 1, -4), direction))
        color = saturate(dot(normalAt(shape, hit), normalize(float3(1, 2, -1))));
    image[pixel] = float4(color, 1);
}
