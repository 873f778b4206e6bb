// A program's own definitions win over names that the library only explains or supplies for convenience.
//@ dxc -T cs_6_0 -E main -HV 2021
//@ buffer results: f32 0*3
//@ expect results: f32 6 1 0
RWStructuredBuffer<float> results;

float tex2D(float scale, float2 at) { return scale * at.y; }

[numthreads(1, 1, 1)]
void main() {
    results[0] = tex2D(2, int2(1, 3));
    results[1] = std::is_same<int, int>::value;
    results[2] = std::is_same<int, uint>::value;
}
