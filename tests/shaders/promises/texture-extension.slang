// One extension serves every name of the one texture type.
//@ texture line1 r32f 1: f32 1
//@ texture layers rg32f 1x1x2: f32 2 3 4 5
//@ texture cube r32f 1x1x6: f32 6 7 8 9 10 11
//@ sampler s: nearest
//@ buffer results: f32 0*3
//@ expect results: f32 1 5 9
Texture1D<float> line1;
Texture2DArray<float2> layers;
TextureCube<float> cube;
SamplerState s;
RWStructuredBuffer<float> results;

extension<T : ITexelElement, Shape : __ITextureShape, let isArray : int, let format : int>
    _Texture<T, Shape, isArray, 0, 0, 0, 0, 0, format> {
    T read(vector<float, Shape.dimensions + isArray> at) { return SampleLevel(s, at, 0); }
}

[numthreads(1, 1, 1)]
void main() {
    results[0] = line1.read(0.5);
    results[1] = layers.read(float3(0.5, 0.5, 1)).y;
    results[2] = cube.read(float3(0, -1, 0));
}
