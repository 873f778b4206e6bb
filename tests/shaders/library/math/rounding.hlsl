//@ dxc -T cs_6_0 -E main
//@ slangc -entry main -stage compute
//@ buffer x: f32 -2.5 -0.25 1.5 2.75
//@ buffer results: f32 0*40
//@ expect results: f32 -3 -1 1 2   -2 0 2 3   -2 0 1 2   -2 0 2 3   0.5 0.75 0.5 0.75
//@+ -0.5 -0.25 1.5 0.75   -0.5 -0.25 0.5 0.75   -2 0 1 2   0 0 1 1   -1 -1 1 1
StructuredBuffer<float4> x;
RWStructuredBuffer<float4> results;

[numthreads(1, 1, 1)]
void main() {
    float4 v = x[0];
    results[0] = floor(v);
    results[1] = ceil(v);
    results[2] = trunc(v);
    results[3] = round(v);
    results[4] = frac(v);
    results[5] = fmod(v, 2.0);
    float4 whole;
    results[6] = modf(v, whole);
    results[7] = whole;
    results[8] = saturate(v);
    results[9] = sign(v);
}
