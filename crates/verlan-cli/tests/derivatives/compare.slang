
StructuredBuffer<double> inputs;
RWStructuredBuffer<uint> verdicts;

// A hash of the branches taken. It shows that effects happen exactly once.
static uint path = 0;

interface IProgram {
    [Differentiable] static double run(double a, double b, double c, int n);
}

bool differ(double a, double b, double tolerance) { return !(abs(a - b) <= tolerance * max(1.0l, abs(a))); }

// Bits: 1, the two modes differ; 2, differences disagree; 4, the value differs; 8, an effect was lost or repeated.
uint compare<P : IProgram>() {
    let at = double3(inputs[0], inputs[1], inputs[2]);
    let along = double3(inputs[3], inputs[4], inputs[5]);
    let n = int(abs(inputs[2]) * 1000.0l) % 3;
    let step = 1e-8l;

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

    let difference = (values[2] - values[0]) / (2.0l * step);
    return (differ(forward.d, dot(double3(a.d, b.d, c.d), along), 1e-9l) ? 1 : 0)
        | (differ(forward.d, difference, 1e-5l) ? 2 : 0)
        | (differ(forward.p, values[1], 1e-9l) ? 4 : 0)
        | (forwardPath != paths[1] || path != paths[1] ? 8 : 0);
}
