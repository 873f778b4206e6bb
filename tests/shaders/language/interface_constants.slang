//@ buffer results: i32 0 1 0
//@ expect results: i32 3 4 3
RWStructuredBuffer<int> results;

interface IShape { static const int corners; }
struct Triangle : IShape { static const int corners = 3; }
struct Square : IShape { static const int corners = 4; }

type_param Unused : IShape;

IShape make(int kind) {
    if (kind == 0) return Triangle();
    return Square();
}

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    results[0] = make(results[0]).corners;
    results[1] = make(results[1]).corners;
    IShape known = Triangle();
    results[2] = known.corners;
}
