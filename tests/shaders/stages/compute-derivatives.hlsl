//@ dxc -T cs_6_6 -E main
//@ has: DerivativeGroupLinear
RWStructuredBuffer<float> values;

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) { values[i] = ddx(values[i]); }
