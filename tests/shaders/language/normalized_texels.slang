//@ has: OpTypeImage %float 2D ... Rgba8
RWTexture2D<unorm float4> colors[2];

[shader("compute")] [numthreads(1, 1, 1)]
void main() { colors[0][uint2(0, 0)] = colors[1][uint2(0, 0)]; }
