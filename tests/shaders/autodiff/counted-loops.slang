// Loops whose bound needs no attribute.
//@ executors: interpreter
//@ buffer io: f32 1 0
//@ expect io: f32 _ 13
RWStructuredBuffer<float> io;

[Differentiable] float power(float x) {
    float product = 1;
    for (int i = 1; i < 8; i *= 2) product *= x;
    for (uint i = 8; i > 0; i >>= 1) product *= x;
    for (float t = 0; t < 1; t += 0.25) product *= x;
    for (int i = 0, j = 5; i < 2; j--, i++) product *= x;
    return product;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    var x = diffPair(io[0]);
    bwd_diff(power)(x, 1.0);
    io[1] = x.d;
}
