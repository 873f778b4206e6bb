//@ dxc -T cs_6_0 -E main
//@ buffer io: i32 0*8
//@ expect io: i32 1 2 4 5 6 30 8 9
RWStructuredBuffer<int> io;

int shape(float2 v) { return 1; }
int shape(int3 v) { return 2; }
int early(float x) { return 4; }
int callsEarly() { return early(1u); }
int early(uint x) { return 5; }
int declaredFirst(int a, int b = 4);

namespace geometry {
struct Point { int x; };
int norm(Point p) { return p.x; }
}

struct Cell {
    int value;
    int get() const { return 8; }
    int get() { return 9; }
};

[numthreads(1, 1, 1)]
void main() {
    io[0] = shape(int2(1, 2));
    io[1] = shape(float3(1, 2, 3));
    io[2] = callsEarly();
    io[3] = early(1u);
    io[4] = declaredFirst(2);
    geometry::Point p = { 30 };
    io[5] = norm(p);
    const Cell fixed = { 0 };
    Cell loose = { 0 };
    io[6] = fixed.get();
    io[7] = loose.get();
}

int declaredFirst(int a, int b) { return a + b; }
