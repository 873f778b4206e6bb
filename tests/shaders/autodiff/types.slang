// Synthesised and stated `Differential`s, `no_diff` fields, methods, and interface values.
//@ buffer values: f32 2 0*7
//@ expect values: f32 2 12 4 12 6 12 4 8
RWStructuredBuffer<float> values;

interface IShape : IDifferentiable { [Differentiable] float area(); }

struct Box : IShape {
    float side;
    no_diff float scale;
    int id;
    [Differentiable] float area() { return side * side * scale; }
}

struct Slope : IDifferentiable { float rise; }

struct Ramp : IShape {
    typealias Differential = Slope;
    [DerivativeMember(Slope.rise)] float height;
    [Differentiable] float area() { return height * height; }
}

[Differentiable] float areaOf<T : IShape>(T shape) { return shape.area(); }

[Differentiable] float either(float x, bool isBox) {
    IShape shape = Ramp(x);
    if (isBox) shape = Box(x, 3, 0);
    return shape.area();
}

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    let x = values[0];
    var box = diffPair(Box(x, 3, 7));
    bwd_diff(areaOf)(box, 1.0);
    values[1] = box.d.side;
    var ramp = diffPair(Ramp(x));
    bwd_diff(Ramp.area)(ramp, 1.0);
    values[2] = ramp.d.rise;
    values[3] = fwd_diff(Box.area)(diffPair(box.p, Box.Differential(1.0))).d;
    values[4] = Ramp.dadd(ramp.d, Slope(x)).rise + Box.dzero().side;
    values[5] = fwd_diff(either)(diffPair(x, 1.0), x > 1).d;
    values[6] = fwd_diff(either)(diffPair(x, 1.0), x < 1).d;
    var input = diffPair(x);
    bwd_diff(either)(input, x < 1, 2.0);
    values[7] = input.d;
}
