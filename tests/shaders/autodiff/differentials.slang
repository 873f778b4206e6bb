// A `Differential` that holds more than the derivatives of the fields, and a struct's own `dzero` and `dadd`.
//@ executors: interpreter vulkan
//@ buffer io: f32 0.5 0*9
//@ expect io: f32 _ 1.922076 1.922076 -0.602337 2 3 7 -1 -1 5
//@ tolerance: 1e-3
RWStructuredBuffer<float> io;

// Its derivative is that of the angle, which it does not store.
struct Rotation : IDifferentiable {
    typealias Differential = float;
    no_diff float cosine, sine;
}

[ForwardDerivative(turnForward)] [BackwardDerivative(turnBackward)]
Rotation turn(float angle) { return Rotation(cos(angle), sin(angle)); }
[Differentiable] DifferentialPair<Rotation> turnForward(DifferentialPair<float> angle) { return diffPair(turn(angle.p), angle.d); }
void turnBackward(inout DifferentialPair<float> angle, float d) { angle = diffPair(angle.p, d); }

[ForwardDerivative(heightForward)] [BackwardDerivative(heightBackward)]
float height(Rotation r) { return r.sine; }
[ForwardDerivative(widthForward)] float width(Rotation r) { return r.cosine; }
DifferentialPair<float> widthForward(DifferentialPair<Rotation> r) { return diffPair(r.p.cosine, -r.p.sine * r.d); }
[ForwardDifferentiable] DifferentialPair<float> heightForward(DifferentialPair<Rotation> r) { return diffPair(height(r.p), width(r.p) * r.d); }
void heightBackward(inout DifferentialPair<Rotation> r, float d) { r = diffPair(r.p, r.p.cosine * d); }

struct Arm : IDifferentiable { Rotation joints[2]; int count; }

// sin(x)^2 + sin(2x)
[Differentiable] float reach(float x) {
    Arm arm;
    arm.count = 2;
    for (int i = 0; i < 2; i++) arm.joints[i] = turn(x * (i + 1));
    return height(arm.joints[0]) * height(arm.joints[0]) + height(arm.joints[arm.count - 1]);
}

[ForwardDifferentiable] float slope(float x) { return fwd_diff(reach)(diffPair(x, 1.0)).d; }

// The derivative counts its contributions, and keeps the largest.
struct Tally : IDifferentiable { float sum; int count; no_diff float largest; typealias Differential = Tally; }

struct Weight : IDifferentiable {
    typealias Differential = Tally;
    [DerivativeMember(Differential.sum)] float value;
    [Differentiable] static Tally dzero() { return { 0, 0, -1 }; }
    [Differentiable] static Tally dadd(Tally a, Tally b) { return { a.sum + b.sum, a.count + b.count, max(a.largest, b.largest) }; }
}

struct Layer : IDifferentiable { Weight weights[2]; }

[BackwardDerivative(readBackward)] float read(Weight w) { return w.value; }
void readBackward(inout DifferentialPair<Weight> w, float d) { w = diffPair(w.p, Tally(d, 1, d)); }

[Differentiable] float total(Layer layer, int n) {
    float sum = layer.weights[0].value * 4;
    [MaxIters(4)] for (int i = 1; i <= n; i++) sum += read(layer.weights[0]) * i;
    return sum;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    var x = diffPair(io[0]);
    bwd_diff(reach)(x, 1.0);
    io[1] = x.d;
    io[2] = fwd_diff(reach)(diffPair(x.p, 1.0)).d;
    io[3] = fwd_diff(slope)(diffPair(x.p, 1.0)).d + 2 * sin(1.0);

    var layer = diffPair(Layer({ Weight(1), Weight(2) }));
    bwd_diff(total)(layer, int(x.p * 4), 1.0);
    io[4] = layer.d.weights[0].largest;
    io[5] = layer.d.weights[0].count + 1;
    io[6] = layer.d.weights[0].sum;
    io[7] = layer.d.weights[1].largest;
    io[8] = Layer.dzero().weights[1].largest;
    io[9] = Layer.dadd(layer.d, layer.d).weights[0].count + 1;
}
