//@ buffer io: i32 0 0
//@ expect io: i32 8 1
import support.shapes;
RWStructuredBuffer<int> io;

// The module's own `helper` is internal, so this one does not clash with it.
int helper(int x) { return 1; }

[numthreads(1, 1, 1)]
void main() {
    Circle circle;
    circle.radius = 4;
    io[0] = diameter(circle);
    io[1] = helper(4);
}
