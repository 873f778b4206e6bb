// slangc keeps an entry point's parameters in std430.
//@ slangc -fvk-use-dx-layout
//@ push: f32 1 _ _ _ 2 3 4 5 6
//@ buffer values: f32 0
//@ expect values: f32 11
RWStructuredBuffer<float> values;
[shader("compute")] [numthreads(1, 1, 1)] void main(uniform float x, uniform float3 v, uniform float w[2]) {
    values[0] = x + v.z + w[1];
}
