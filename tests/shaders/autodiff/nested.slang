// The object of `fwd_diff(object.method)` is a constant to that derivative, but not to one around it.
//@ executors: interpreter
//@ buffer io: f32 2 0 0
//@ expect io: f32 _ 24 24
RWStructuredBuffer<float> io;

struct Parabola : IDifferentiable {
    float width;
    [Differentiable] float at(float x) { return width * width * x * x; }
}

// 2 x^3
[Differentiable] float slope(float x) {
    let parabola = Parabola(x);
    return fwd_diff(parabola.at)(diffPair(x, 1.0)).d;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    var x = diffPair(io[0]);
    bwd_diff(slope)(x, 1.0);
    io[1] = x.d;
    io[2] = fwd_diff(slope)(diffPair(x.p, 1.0)).d;
}
