// What would go wrong if it ran twice runs once, and a pure call is made again where its result would be stored.
//@ executors: interpreter
//@ buffer io: f32 2 3 0 0
//@ expect io: f32 _ 100 1 18
//@ lacks: OpTypeArray
RWStructuredBuffer<float> io;

[Differentiable] [PreferRecompute] float counted(float x) { io[2] += 1; return x * x; } //~ warning V0541 effects
[Differentiable] [PreferRecompute] float scaled(float x) { return x * io[1]; } //~ warning V0541 may have changed
[PreferRecompute] float factor(int i) { return i + 1; }

[Differentiable] float f(float x) {
    float y = scaled(counted(x));
    io[1] = 100;
    [loop] for (int i = 0; i < 3; i++) y += x * factor(i);
    return y;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    var x = diffPair(io[0]);
    bwd_diff(f)(x, 1.0);
    io[3] = x.d;
}
