//@ texture image r32f 2x1: f32 2 4
//@ sampler image: linear
//@ buffer results: f32 0*3
//@ expect results: f32 3 4 2
Sampler2D<float> image;
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main() {
    uint width, height;
    image.GetDimensions(width, height);
    results[0] = image.SampleLevel(float2(0.5, 0.5), 0);
    results[1] = image.Load(int3(1, 0, 0));
    results[2] = width;
}
