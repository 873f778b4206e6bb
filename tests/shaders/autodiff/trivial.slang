// A function that is only treated as differentiable gives its value, and `dzero` for a derivative. Tuples have derivatives.
//@ buffer values: f32 3 9 9 9 9
//@ expect values: f32 3 9 0 1 12
RWStructuredBuffer<float> values;

struct Tagged : IDifferentiable {
    typealias Differential = Tagged;
    float value;
    int tag;
    [Differentiable] static Tagged dzero() { return { 0, 1 }; }
}

[TreatAsDifferentiable] Tagged squared(float x) { return { x * x, 0 }; }
[Differentiable] float product(Tuple<float, float> pair) { return pair._0 * pair._1; }

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    let result = fwd_diff(squared)(diffPair(values[0], 1.0));
    values[1] = result.p.value;
    values[2] = result.d.value;
    values[3] = result.d.tag;
    var pair = diffPair(makeTuple(values[0], 12.0));
    bwd_diff(product)(pair, 1.0);
    values[4] = pair.d._0;
}
