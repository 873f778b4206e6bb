// A separable Gaussian blur of radius 8, through tiles of shared memory: 256 x 256 pixels.
//@ buffer 0: f32 0.25*262144
//@ buffer 1: f32 0*262144
//@ dispatch: 16x16
//@ has: GLCompute
import support.random;

StructuredBuffer<float4> source;
RWStructuredBuffer<float4> target;

static const int size = 256;
static const int tile = 16;
static const int radius = 8;
static const int apron = tile + 2 * radius;

groupshared float4 pixels[apron][apron];
groupshared float4 rows[apron][tile];

float weight(int offset) { return exp(-float(offset * offset) / 32.0) / 9.69; }

float4 fetch(int2 position)
{
    position = clamp(position, 0, size - 1);
    int index = position.y * size + position.x;
    return source[index] + unit(index);
}

[shader("compute")] [numthreads(tile, tile, 1)]
void main(uint2 group : SV_GroupID, uint2 thread : SV_GroupThreadID, uint2 pixel : SV_DispatchThreadID)
{
    for (int y = thread.y; y < apron; y += tile)
        for (int x = thread.x; x < apron; x += tile)
            pixels[y][x] = fetch(int2(group) * tile + int2(x, y) - radius);
    GroupMemoryBarrierWithGroupSync();

    for (int y = thread.y; y < apron; y += tile)
    {
        float4 sum = 0;
        [unroll]
        for (int offset = -radius; offset <= radius; offset++)
            sum += weight(offset) * pixels[y][thread.x + radius + offset];
        rows[y][thread.x] = sum;
    }
    GroupMemoryBarrierWithGroupSync();

    float4 sum = 0;
    for (int offset = -radius; offset <= radius; offset++)
        sum += weight(offset) * rows[thread.y + radius + offset][thread.x];
    target[pixel.y * size + pixel.x] = sum;
}
