// The resources in a cbuffer are bound before it.
//@ dxc -T cs_6_0 -E main
//@ buffer 0: f32 0
//@ buffer 1: f32 2 3
//@ expect 0: f32 6
cbuffer Settings {
    float width;
    RWStructuredBuffer<float> area;
    float height;
};

[numthreads(1, 1, 1)]
void main() { area[0] = width * height; }
