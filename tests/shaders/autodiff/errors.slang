RWStructuredBuffer<float> values;

float plain(float x) { return x; }
[ForwardDifferentiable] float oneWay(float x) { return x; }

[Differentiable] float losesInCall(float x) {
    if (x > 1) return plain(x); //~ error V0383 `plain` has no backward derivative
    if (x > 0) return oneWay(x); //~ error V0383 `oneWay` has no backward derivative
    return no_diff plain(x) + plain(2);
}

[Differentiable] void losesInStore(float x) {
    values[0] = x; //~ error V0383 cannot hold the derivative
    x = detach(x);
    values[1] = x;
}

[Differentiable] float unbounded(float x, int n) {
    for (int i = 0; i < n; i++) x *= x; //~ error V0384
    return x;
}

[ForwardDerivative(plain)] //~ error V0381
float misfit(float x) { return x; }

struct Small : IDifferentiable { float a; }

struct Large : IDifferentiable {
    typealias Differential = Small;
    float a;
    float b; //~ error V0382 no field `b`
}

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    values[0] = fwd_diff(plain)(diffPair(1.0, 1.0)).d; //~ error V0380
}
