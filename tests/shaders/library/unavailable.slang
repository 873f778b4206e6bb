// A name of either language that is not supported says so.
SamplerState s;

float4 sampled(float2 at) { return tex2Dlod(s, float4(at, 0, 0)); } //~ error V0002 Direct3D 9
void weigh(CoopVec<float, 4> weights) {} //~ error V0002 cooperative vectors

[numthreads(1, 1, 1)]
void main() {}
