import support.shapes;

interface IArea { int area(); int twice() { return 2 * area(); } }
struct Missing : IArea {} //~ error V0232
struct Unmarked : IArea { int area() { return 1; } int twice() { return 0; } } //~ error V0250 override
struct Needs<T : IArea> { T shape; }
struct Counter { int count; void bump() { count++; } } //~ error V0222
struct Nested { interface IInner {} } //~ error V0250
const float tuned = 1; //~ error V0250 static const
uniform float gain;
static const float derived = gain * 2; //~ error V0250
void order(int a = 1, int b) {} //~ error V0250
public internal int both() { return 0; } //~ error V0252
extension<T> int {} //~ error V0250
[NoDiscard] int important() { return 1; }
int unconstrained<T>(T x) { return x.area(); } //~ error V0201

[numthreads(1, 1, 1)]
void main() {
    Needs<int> wrong; //~ error V0231
    Circle circle;
    circle.cached = 1; //~ error V0206
    float2 narrow = float3(1); //~ error V0220
    important(); //~ error V0255
    let fixed = 1;
    fixed = 2; //~ error V0222
}

void traced() { optixTrace(); } //~ error V0002 OptiX
