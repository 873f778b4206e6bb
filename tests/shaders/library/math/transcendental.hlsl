//@ dxc -T cs_6_0 -E main
//@ slangc -entry main -stage compute
//@ buffer x: f32 0.5 100 12
//@ buffer results: f32 0*16
//@ tolerance: 1e-3
//@ expect results: f32 0.479426 0.877583 2 28.6479 1.745329 2 2048 0.75 4 10 0.1 1.648721 0.0049999 0.5 56 62
StructuredBuffer<float> x;
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main() {
    float sine, cosine, exponent;
    sincos(x[0], sine, cosine);
    results[0] = sine;
    results[1] = cosine;
    results[2] = log10(x[1]);
    results[3] = degrees(x[0]);
    results[4] = radians(x[1]);
    results[5] = rcp(x[0]);
    results[6] = ldexp(x[0], x[2]);
    results[7] = frexp(x[2], exponent);
    results[8] = exponent;
    results[9] = pow(x[1], x[0]);
    results[10] = rsqrt(x[1]);
    results[11] = exp(x[0]);
    results[12] = atan2(x[0], x[1]);
    results[13] = smoothstep(0, 1, x[0]);
    results[14] = lerp(x[2], x[1], x[0]);
    results[15] = mad(x[0], x[1], x[2]);
}
