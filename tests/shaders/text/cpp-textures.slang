//@ slangc -entry run -stage compute -target cpp
//@ texture source rg32f 2x2: f32 1 2 3 4 5 6 7 8
//@ texture target r32ui 2x1: u32 10 20
//@ buffer values: f32 0*6
//@ expect values: f32 4 5 8 2 2 1
//@ expect target: u32 21 25
// The host implements `ITexture`, as it does for slangc's C++.
Texture2D<float2> source;
RWTexture2D<uint> target;
SamplerState nearest;
RWStructuredBuffer<float> values;

[numthreads(1, 1, 1)]
void run() {
    values[0] = source.Load(int3(1, 0, 0)).y;
    values[1] = source.Sample(nearest, float2(0.25, 0.75)).x;
    values[2] = source.SampleLevel(nearest, float2(0.75, 0.75), 0).y;
    source.GetDimensions(0, values[3], values[4], values[5]);
    target[uint2(0, 0)] = target[uint2(1, 0)] + 1;
    InterlockedAdd(target[uint2(1, 0)], 5);
}
