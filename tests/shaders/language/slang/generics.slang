//@ buffer io: i32 0*9
//@ expect io: i32 12 9 2 7 5 3 14 8 1
RWStructuredBuffer<int> io;

interface IShape {
    associatedtype Unit : IArithmetic;
    static const int corners;
    Unit area();
    Unit doubled() { return area() + area(); }
}

struct Box : IShape {
    typealias Unit = int;
    static const int corners = 4;
    int width, height;
    int area() { return width * height; }
}

struct Corners<T : IShape> { int each[T.corners + 1]; }

interface ICounter { property int count { get; set; } }
struct Plain : ICounter { int count; }
void bump<T : ICounter>(inout T counter) { counter.count += 2; }

extension<T : IShape> T { int cornerCount() { return T.corners + 3; } }
extension<let N : int> vector<int, N> { int last() { return this[N - 1]; } }

T.Unit measure<T : IShape>(T shape) { return shape.area(); }
T larger<T : IComparable>(T a, T b) { return a > b ? a : b; }
int size<T, let N : int>(vector<T, N> v) { return N; }

[numthreads(1, 1, 1)]
void main() {
    Box box = { 3, 4 };
    io[0] = measure(box);
    io[1] = larger(9, 2);
    Plain plain = { 0 };
    bump(plain);
    io[2] = plain.count;
    io[3] = box.cornerCount();
    Corners<Box> corners;
    io[4] = corners.each.getCount();
    io[5] = int3(1, 2, 3).last();
    io[6] = Box(7, 1).doubled();
    io[7] = int(larger(8.5, 2));
    io[8] = size(2.0);
}
