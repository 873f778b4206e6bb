// What the random programs are made of.

#if SECRETS_HAVE_NO_FIELD
// Only its written-out derivatives know what its `Differential` means.
struct Secret : IDifferentiable { typealias Differential = double; no_diff double value; }

[ForwardDerivative(hideForward)] [BackwardDerivative(hideBackward)] Secret hide(double x) { return Secret(x); }
[Differentiable] DifferentialPair<Secret> hideForward(DifferentialPair<double> x) { return diffPair(hide(x.p), x.d); }
void hideBackward(inout DifferentialPair<double> x, double d) { x = diffPair(x.p, d); }

[ForwardDerivative(showForward)] [BackwardDerivative(showBackward)] double show(Secret it) { return it.value; }
[Differentiable] DifferentialPair<double> showForward(DifferentialPair<Secret> it) { return diffPair(show(it.p), it.d); }
void showBackward(inout DifferentialPair<Secret> it, double d) { it = diffPair(it.p, d); }
#else
struct Secret : IDifferentiable {
    double value;
    [Differentiable] static Secret dadd(Secret a, Secret b) { return Secret(a.value + b.value); }
}

[Differentiable] Secret hide(double x) { return Secret(x); }
[Differentiable] double show(Secret it) { return it.value; }
#endif

struct Inner : IDifferentiable { double value; uint mark; }

struct Record : IDifferentiable {
    double2 pair;
    double items[3];
    int count;
    Inner inners[2];
    no_diff double weight;
    Secret secret;
}

[Differentiable] double squash(double x) { return x / sqrt(1.0l + x * x); }
[Differentiable] T either<T : IDifferentiable>(bool isFirst, T first, T second) { return isFirst ? first : second; }

[Differentiable] void swap<T : IDifferentiable>(inout T a, inout T b) {
    let old = a;
    a = b;
    b = old;
}

[Differentiable] double doubled(double x) throws Inner {
    if (x > 0.4137l) throw Inner(x * 0.5l, 1);
    return x * 2.0l;
}

// Its derivatives are written out, so calls of it stay calls.
[ForwardDerivative(blendForward)] [BackwardDerivative(blendBackward)]
double blend(inout double x, double y) {
    x = x * 0.5l + y;
    return x * y;
}

[Differentiable] DifferentialPair<double> blendForward(inout DifferentialPair<double> x, DifferentialPair<double> y) {
    x = diffPair(x.p * 0.5l + y.p, x.d * 0.5l + y.d);
    return diffPair(x.p * y.p, x.d * y.p + x.p * y.d);
}

void blendBackward(inout DifferentialPair<double> x, inout DifferentialPair<double> y, double d) {
    let total = x.d + d * y.p;
    y = diffPair(y.p, total + d * (x.p * 0.5l + y.p));
    x = diffPair(x.p, total * 0.5l);
}

interface IShape : IDifferentiable {
    [Differentiable] double area(double scale);
    [Differentiable] [mutating] void grow(double by);
}

struct Disc : IShape {
    double radius;
    [Differentiable] double area(double scale) { return squash(radius * radius * scale); }
    [Differentiable] [mutating] void grow(double by) { radius += by; }
}

struct Box : IShape {
    int count;
    double2 sides;
    [Differentiable] double area(double scale) { return squash(sides.x * sides.y + scale * count); }
    [Differentiable] [mutating] void grow(double by) { sides = sides.yx * squash(by); }
}

#if SHAPES_ARE_PACKED
IShape firstShape(int n) { return createDynamicObject<IShape>(n & 1, double3(0.0l, 0.5l, 0.25l)); }
#else
IShape firstShape(int n) { return Disc(0.5l); }
#endif
