// Before 1.3 a storage buffer is a `BufferBlock`, and before 1.4 an entry point lists only its inputs and outputs.
//@ dxc -T cs_6_0 -E main
//@ has: BufferBlock
//@ lacks: StorageBuffer
//@ lacks: OpEntryPoint ... %values
//@ buffer values: f32 1 2 3 4 5 6 7 8
//@ expect values: f32 5 6 7 8 5 6 7 8
RWStructuredBuffer<float2x2> values;
[numthreads(1, 1, 1)] void main() { values[0] = values[0]._11 > 2 ? values[0] : values[1]; }
