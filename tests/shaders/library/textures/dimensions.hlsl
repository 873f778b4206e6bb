//@ dxc -T cs_6_0 -E main
//@ slangc -entry main -stage compute
//@ texture flat r32f 4x2 levels 2: f32 0*10
//@ texture cubes r32f 1x1x12: f32 0*12
//@ texture target r32f 3x1x2: f32 0*6
//@ texture texels r32f 5: f32 0*5
//@ buffer results: u32 0*12
//@ expect results: u32 4 2 5 0   2 1 2 2   3 1 2 0
Texture2D<float> flat;
TextureCubeArray<float> cubes;
RWTexture3D<float> target;
RWBuffer<float> texels;
RWStructuredBuffer<uint4> results;

[numthreads(1, 1, 1)]
void main() {
    uint4 size = 0;
    flat.GetDimensions(size.x, size.y);
    texels.GetDimensions(size.z);
    results[0] = size;
    float4 smaller;
    cubes.GetDimensions(smaller.x, smaller.y, smaller.w);
    flat.GetDimensions(1, smaller.x, smaller.y, smaller.z);
    results[1] = uint4(smaller);
    target.GetDimensions(size.x, size.y, size.z);
    results[2] = size;
}
