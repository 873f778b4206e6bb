//@ slangc -profile spirv_1_0 -restrictive-capability-check
//@ slangc -profile glsl_450 -capability spvGroupNonUniformVote -restrictive-capability-check
RWStructuredBuffer<int> io;

[shader("compute")] [numthreads(1, 1, 1)]
void main() { io[0] = WaveActiveSum(io[0]); } //~ error V0256 needs `spvGroupNonUniformArithmetic`
