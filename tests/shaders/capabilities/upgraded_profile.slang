//@ slangc -profile spirv_1_0
//@ buffer io: i32 5
//@ expect io: i32 5
RWStructuredBuffer<int> io;

[shader("compute")] [numthreads(1, 1, 1)]
void main() { io[0] = WaveActiveSum(io[0]); } //~ warning V0256 needs `spvGroupNonUniformArithmetic`
