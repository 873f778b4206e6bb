//@ slangc -entry main -stage compute
//@ has: DerivativeGroupLinearKHR
RWStructuredBuffer<float> io;

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) { io[i] = ddx(io[i]); }
