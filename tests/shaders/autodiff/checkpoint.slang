// The reverse sweep reads what the `[PreferCheckpoint]` function computed, and computes the other again.
//@ executors: interpreter
//@ buffer io: f32 2 0
//@ expect io: f32 _ 20
//@ count 1: OpExtInst ... Exp2
//@ count 2: OpExtInst ... Sqrt
RWStructuredBuffer<float> io;

[Differentiable] [PreferCheckpoint] float stored(float x, int i) { return x * exp2(float(i)); }
[Differentiable] float recomputed(float x, int i) { return x * sqrt(float(i * i)); }

[Differentiable] float f(float x) {
    float sum = 0;
    [loop] for (int i = 1; i < 4; i++) sum += stored(x, i) + recomputed(x, i);
    return sum * sum;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    var x = diffPair(io[0]);
    bwd_diff(f)(x, 1.0 / 80);
    io[1] = x.d;
}
