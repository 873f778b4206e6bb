//@ dxc -T cs_6_0 -E main
//@ slangc -entry main -stage compute
//@ texture flat r32f 2x2 levels 2: f32 1 2 3 4 5
//@ texture layers rg32f 1x1x2: f32 6 7 8 9
//@ texture volume r32i 1x1x2: i32 10 -11
//@ texture texels r32ui 3: u32 12 13 14
//@ texture target rgba32f 2x1: f32 1 2 3 4 0*4
//@ buffer results: f32 0*7
//@ expect results: f32 2 5 4 3 9 -11 14
//@ expect target: f32 1 2 3 4 8 6 4 2
Texture2D<float> flat;
Texture2DArray<float2> layers;
Texture3D<int> volume;
Buffer<uint> texels;
RWTexture2D<float4> target;
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main() {
    results[0] = flat.Load(int3(1, 0, 0));
    results[1] = flat.mips[1][uint2(0, 0)];
    results[2] = flat.Load(int3(1, 0, 0), int2(0, 1));
    results[3] = flat[uint2(0, 1)];
    results[4] = layers.Load(int4(0, 0, 1, 0)).y;
    results[5] = volume[uint3(0, 0, 1)];
    results[6] = texels[2];
    target[uint2(1, 0)] = target.Load(int2(0, 0)).wzyx;
    target[uint2(1, 0)] *= 2;
}
