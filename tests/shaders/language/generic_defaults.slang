//@ buffer results: i32 0*4
//@ expect results: i32 3 5 7 2
RWStructuredBuffer<int> results;

struct Counter : IDefaultInitializable { int start; __init() { start = 3; } }
T fresh<T : IDefaultInitializable>() { T value; return value; }

int corner<let Order : int>(matrix<int, 2, 2, Order> grid) { return grid[1][1]; }

extension int2 { int g() { return this.x + this.y; } }

enum Side { Left, Right, Up }
int tag<T : __EnumType>(T value) { return int(value); }

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    results[0] = fresh<Counter>().start;
    results[1] = corner(int2x2(2, 3, 4, 5));
    results[2] = int2(3, 4).g();
    results[3] = tag(Side.Up);
}
