//@ buffer io: i32 3 0 0 0 0
//@ expect io: i32 3 32 36 3 14
[anyValueSize(16)] interface IShape { int area(); }
struct Square : IShape { int side; int area() { return side * side; } }
struct Strip : IShape { int length; int area() { return 2 * length; } }
struct Holder { IShape shape; int count; }
struct Raw { uint4 header; uint4 payload; }

RWStructuredBuffer<int> io;

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    Strip strip = { io[0] };
    IShape shape = strip;
    Raw raw = reinterpret<Raw>(shape);
    io[1] = sizeof(IShape);
    io[2] = sizeof(Holder);
    io[3] = raw.payload.x;
    raw.payload.x = 7;
    io[4] = reinterpret<IShape>(raw).area();
}
