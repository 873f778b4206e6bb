//@ has: OpTypeImage %int 2D ... Unknown
[format("rgba16_snorm")] RWTexture2D<int2> texels; //~ warning V0605 cannot hold

[shader("compute")] [numthreads(1, 1, 1)]
void main() { texels[uint2(0, 0)] = texels[uint2(1, 0)]; }
