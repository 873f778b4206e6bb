//@ buffer inputs: f64 0.31 -0.77 1.23 0.58 -0.42 0.91
StructuredBuffer<double> inputs;
RWStructuredBuffer<uint> verdicts;

// A hash of the branches taken. It shows where a difference straddles a jump, and that effects happen exactly once.
static uint path = 0;
void visit(uint place) { path = path * 31 + place; }

struct Record : IDifferentiable {
    double2 pair;
    double items[3];
    int count;
}

interface IProgram {
    [Differentiable] static double run(double a, double b, double c, int n);
}

[Differentiable] double squash(double x) { return x / sqrt(1.0l + x * x); }

// Its derivatives are written out, so calls of it stay calls.
[ForwardDerivative(blendForward)] [BackwardDerivative(blendBackward)]
double blend(inout double x, double y) {
    x = x * 0.5l + y;
    return x * y;
}

DifferentialPair<double> blendForward(inout DifferentialPair<double> x, DifferentialPair<double> y) {
    x = diffPair(x.p * 0.5l + y.p, x.d * 0.5l + y.d);
    return diffPair(x.p * y.p, x.d * y.p + x.p * y.d);
}

void blendBackward(inout DifferentialPair<double> x, inout DifferentialPair<double> y, double d) {
    let total = x.d + d * y.p;
    y = diffPair(y.p, total + d * (x.p * 0.5l + y.p));
    x = diffPair(x.p, total * 0.5l);
}

bool differ(double a, double b, double tolerance) { return !(abs(a - b) <= tolerance * max(1.0l, abs(a))); }

// Bits: 1, the two modes differ; 2, differences disagree; 4, the value differs; 8, an effect was lost or repeated.
uint compare<P : IProgram>() {
    let at = double3(inputs[0], inputs[1], inputs[2]);
    let along = double3(inputs[3], inputs[4], inputs[5]);
    let n = int(inputs[2] * 2.0l);
    let step = 1e-6l;

    double values[3];
    uint paths[3];
    [loop] for (int side = 0; side < 3; side++) {
        let moved = at + along * step * double(side - 1);
        path = 0;
        values[side] = P.run(moved.x, moved.y, moved.z, n);
        paths[side] = path;
    }

    path = 0;
    let forward = fwd_diff(P.run)(diffPair(at.x, along.x), diffPair(at.y, along.y), diffPair(at.z, along.z), n);
    let forwardPath = path;

    path = 0;
    var a = diffPair(at.x), b = diffPair(at.y), c = diffPair(at.z);
    bwd_diff(P.run)(a, b, c, n, 1.0l);

    let isSmooth = paths[0] == paths[1] && paths[1] == paths[2];
    return (differ(forward.d, dot(double3(a.d, b.d, c.d), along), 1e-9l) ? 1 : 0)
        | (isSmooth && differ(forward.d, (values[2] - values[0]) / (2.0l * step), 1e-5l) ? 2 : 0)
        | (differ(forward.p, values[1], 1e-9l) ? 4 : 0)
        | (forwardPath != paths[1] || path != paths[1] ? 8 : 0);
}
