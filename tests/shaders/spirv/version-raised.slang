//@ slangc -profile spirv_1_0
//@ has: Version: 1.3
//@ has: OpCapability GroupNonUniformArithmetic
//@ has: OpVariable ... StorageBuffer
RWStructuredBuffer<int> values;
[shader("compute")] [numthreads(4, 1, 1)] void main(uint i : SV_DispatchThreadID) { values[i] = WaveActiveSum(values[i]); }
