//@ buffer values: f32 0*8
//@ expect values: f32 5 -1 17 39 2 31 0.5 3
//@ lacks: OpExtInst %
RWStructuredBuffer<float> values;

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    var v = float2(3, 4);
    var product = mul(float2x2(1, 2, 3, 4), v + 2);
    values[0] = length(v);
    values[1] = cross(float3(0, 1, 0), float3(1, 0, 0)).z;
    values[2] = product.x;
    values[3] = product.y;
    values[4] = round(2.5);
    values[5] = firstbithigh(asuint(-v.x));
    values[6] = smoothstep(2, 4, v.x);
    values[7] = clamp(7, 0, 3);
}
