// With `[PreferRecompute]`, the two loops have an array each, and none has both dimensions.
//@ executors: interpreter vulkan
//@ buffer weights: f32 1 2 3
//@ buffer io: f32 1 0 0
//@ expect io: f32 _ 81 81
//@ lacks: OpTypeArray %_arr
//@ count 1: OpTypeArray %float %uint_21
//@ count 1: OpTypeArray %float %uint_31
StructuredBuffer<float> weights;
RWStructuredBuffer<float> io;

struct Power : IDifferentiable {
    float scale;

    [Differentiable] [PreferRecompute] float of(float x, inout int calls) {
        float product = scale;
        [MaxIters(30)] for (int i = 0; i < int(weights[2]); i++) product *= x;
        calls++;
        return product;
    }
}

[Differentiable] float repeated(float x, int n) {
    int calls = 0;
    [MaxIters(20)] while (calls < n) x = Power(weights[0]).of(x, calls);
    return x;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    var x = diffPair(io[0]);
    bwd_diff(repeated)(x, int(x.p * 4), 1.0);
    io[1] = x.d;
    io[2] = fwd_diff(repeated)(diffPair(x.p, 1.0), int(x.p * 4)).d;
}
