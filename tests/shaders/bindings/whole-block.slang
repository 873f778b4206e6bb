// A constant buffer can be read whole, whether or not it holds a struct.
//@ buffer pair: f32 1 2
//@ buffer single: f32 3 4
//@ buffer results: f32 0*4
//@ expect results: f32 1 2 3 4
struct Pair { float a; float b; }
ConstantBuffer<Pair> pair;
ConstantBuffer<float2> single;
RWStructuredBuffer<Pair> results;

[shader("compute"), numthreads(1, 1, 1)]
void main() {
    results[0] = pair;
    float2 both = single;
    results[1] = { both.x, both.y };
}
