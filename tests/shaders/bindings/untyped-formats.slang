// Only the image that an atomic operation uses is given a format.
//@ slangc
//@ has: OpTypeImage %uint 2D 2 0 0 2 Unknown
//@ has: OpTypeImage %uint 3D 2 0 0 2 Unknown
//@ has: OpTypeImage %int 2D 2 0 0 2 R32i
[[vk::binding(0)]] __DynamicResource images[];
[shader("compute")] [numthreads(1, 1, 1)] void main(uniform RWTexture3D<uint>.Handle volume) {
    RWTexture2D<uint> plain = images[0];
    RWTexture2D<int> counts = images[1];
    plain[uint2(0)] = volume[uint3(0)];
    InterlockedAdd(counts[uint2(0)], 1);
}
