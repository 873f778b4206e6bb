//@ dxc -T cs_6_0 -E main
//@ slangc -entry main -stage compute
//@ buffer x: f32 3 -4 0 1
//@ buffer results: f32 0*20
//@ tolerance: 1e-4
//@ expect results: f32 5 5.830952   0.6 -0.8   3 4   0.3 -0.953939   0 1   -4 -8   1 3 1 1   1 16 0 1
StructuredBuffer<float2> x;
RWStructuredBuffer<float2> results;

[numthreads(1, 1, 1)]
void main() {
    float2 ray = x[0], up = x[1];
    results[0] = float2(length(ray), distance(ray, up));
    results[1] = normalize(ray);
    results[2] = reflect(ray, up);
    results[3] = refract(normalize(ray), up, 0.5);
    results[4] = faceforward(up, ray, up);
    results[5] = float2(dot(ray, up), dot(int2(ray), int2(0, 2)));
    float4 light = lit(ray.x, up.y, 8);
    results[6] = light.xy;
    results[7] = light.zw;
    float4 far = dst(float4(ray, up), float4(ray, up));
    results[8] = far.xy;
    results[9] = far.zw;
}
