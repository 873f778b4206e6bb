RWStructuredBuffer<float2> io;
float2 twice<let N : float2>() { return N + N; } //~ error V0250 generic value parameter

[shader("compute")] [numthreads(1, 1, 1)]
void main() { io[0] = twice<2>(); }
