//@ slangc -entry run -stage compute -target glsl
//@ slangc -entry run -stage compute -target wgsl
//@ buffer settings: f32 1 _ _ _ 2 _ _ _ 3 4 _ _ 5 6 _ _ u32 1 _ _ _
//@ buffer results: f32 0*3
//@ expect results: f32 2 5 1
// WGSL has no layout in which the elements of these arrays are 16 bytes apart, and no `bool` in memory.
struct Settings {
    float weights[2];
    row_major float2x2 turn;
    bool isOn;
}
ConstantBuffer<Settings> settings;
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void run(uint index : SV_DispatchThreadID) {
    results[0] = settings.weights[index + 1];
    results[1] = settings.turn[index + 1].x;
    results[2] = settings.isOn;
}
