// Each term loses its derivative with a warning, or keeps it, or is a constant because the source says so.
//@ executors: interpreter
//@ buffer io: f32 2 0 0
//@ expect io: f32 _ 14 14
RWStructuredBuffer<float> io;

struct Plain { float value; }
struct Mixed : IDifferentiable { no_diff float fixed; float free; }
struct Pair : IDifferentiable { float a, b; property float first { set { a = newValue; } } }
interface ICurve { [Differentiable] float at(float x); }
struct Line { float at(float x) { return x; } }
extension Line : ICurve {}

[Differentiable] T same<T>(T value) { return value; } //~ warning V0540 not differentiable
[Differentiable] float sample<C : ICurve>(C curve, float x) { return curve.at(x); } //~ warning V0540 `at` has none

[Differentiable] float f(float x) {
    Plain plain = { x }; //~ warning V0540 not differentiable
    Mixed mixed = { x, x };
    Pair pair = { 1, 1 };
    pair.first = x; //~ warning V0540 `set` has none
    let bits = reinterpret<Pair>(double(x)); //~ warning V0383 `reinterpret`
    let scaled = (float y) => y * x * x;
    return plain.value + mixed.fixed * mixed.free + pair.a + bits.a + same(x * 3) + sample(Line(), x) + scaled(x);
}

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    var x = diffPair(io[0]);
    bwd_diff(f)(x, 1.0);
    io[1] = x.d;
    io[2] = fwd_diff(f)(diffPair(x.p, 1.0)).d;
}
