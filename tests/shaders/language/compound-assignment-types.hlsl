// The operation is in the common type, and only its result is converted.
//@ dxc -T cs_6_0 -E main
//@ buffer factors: f32 1.5
//@ buffer results: i32 10
//@ expect results: i32 15
StructuredBuffer<float> factors;
RWStructuredBuffer<int> results;

[numthreads(1, 1, 1)]
void main() { results[0] *= factors[0]; }
