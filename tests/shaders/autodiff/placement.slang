//@ slangc -no-codegen
module placement;
import support.slopes;

[ForwardDerivative(unitSlope)] public float shared(float x) { return x; } //~ error V0381 does not export
[ForwardDerivative(unitSlope)] float own(float x) { return x; }

interface IModel {
    [TreatAsDifferentiable] float flat(float x); //~ error V0252
    [MaybeDifferentiable] float optional(float x);
    [Differentiable] float required(float x);
}

struct Model : IModel {
    float flat(float x) { return x; }
    [MaybeDifferentiable] float optional(float x) { return x; } //~ error V0252
    [BackwardDerivative(requiredBackward)] float required(float x) { return x; } //~ error V0380 each mode
    void requiredBackward(inout DifferentialPair<float> x, float d) {}
}

struct Square : IDifferentiable { float side; property float area { get { return side * side; } } }

float plain(float x) { return no_diff own(x); } //~ error V0380 only for a differentiable function
[Differentiable] float variable(float x) { return no_diff x; } //~ error V0380 only for a call
[Differentiable] float2 each(float2 x) { return x > 0 ? x : -x; } //~ error V0380 each element
[Differentiable] float area(Square square) { return square.area; } //~ error V0383 `get`
