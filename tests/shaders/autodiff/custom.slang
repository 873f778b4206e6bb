// Users' derivatives, substitutes, locations, `detach`, `no_diff` and higher orders.
//@ buffer weights: f32 2 3 5
//@ buffer gradients: f32 0 0 0
//@ buffer values: f32 2 0*6
//@ expect gradients: f32 0 6 10
//@ expect values: f32 2 7 4 2 12 12 1
RWStructuredBuffer<float> weights, gradients, values;

struct View : IDifferentiablePtrType {
    typealias Differential = View;
    RWStructuredBuffer<float> data;
    int start;

    [ForwardDerivative(skipForward)] View skip(int count) { return { data, start + count }; }
    static DifferentialPtrPair<View> skipForward(DifferentialPtrPair<View> view, int count) {
        return { view.p.skip(count), view.d.skip(count) };
    }
}

float read(View view, int i) { return view.data[view.start + i]; }
[BackwardDerivativeOf(read)] void readBackward(DifferentialPtrPair<View> view, int i, float d) { view.d.data[view.d.start + i] += d; }

[Differentiable] float tailSquares(View view) {
    let tail = view.skip(1);
    float sum = 0;
    for (int i = 0; i < 2; i++) sum += read(tail, i) * read(tail, i);
    return sum;
}

[ForwardDerivative(steppedForward)] float stepped(float x) { return floor(x); }
DifferentialPair<float> steppedForward(DifferentialPair<float> x) { return diffPair(floor(x.p), 7 * x.d); }
[ForwardDifferentiable] float throughStepped(float x) { return stepped(x); }

[PrimalSubstitute(square)] float opaque(float x) { return asfloat(asuint(x * x)); }
[Differentiable] float square(float x) { return x * x; }
[Differentiable] float halfConstant(float x) { return x * detach(x); }
[Differentiable] float cube(float x) { return x * square(x); }
[Differentiable] float cubeSlope(float x) { return fwd_diff(cube)(diffPair(x, 1.0)).d; }
[Differentiable] void doubled(float x, out float y) { y = 2 * x; }

[Differentiable] float withConstantCall(float x) {
    float y;
    no_diff doubled(x, y);
    return x + y;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    bwd_diff(tailSquares)({ View(weights, 0), View(gradients, 0) }, 1.0);
    let x = diffPair(values[0], 1.0);
    values[1] = fwd_diff(throughStepped)(x).d;
    values[2] = fwd_diff(opaque)(x).d;
    values[3] = fwd_diff(halfConstant)(x).d;
    values[4] = fwd_diff(fwd_diff(cube))(diffPair(x, diffPair(1.0, 0.0))).d.d;
    var input = x;
    bwd_diff(cubeSlope)(input, 1.0);
    values[5] = input.d;
    values[6] = fwd_diff(withConstantCall)(x).d;
}
