//@ slangc -entry main -stage compute
//@ buffer results: i32 0*64
//@ expect results: i32 9 6 36 24 1 0 3 4 2 20 12 7
#include "support/put.hlsli"

interface INamed { static int corners(); }
interface IShape : INamed {
    associatedtype Size;
    int area();
    Size size();
    [mutating] void resize(Size size);
    This doubled();
}

struct Square : IShape {
    typealias Size = int16_t;
    int16_t side;
    static int corners() { return 4; }
    int area() { return side * side; }
    Size size() { return side; }
    [mutating] void resize(Size size) { side = size; }
    This doubled() { return { int16_t(side * 2) }; }
}

struct Triangle : IShape {
    typealias Size = float2;
    float2 legs;
    static int corners() { return 3; }
    int area() { return int(legs.x * legs.y / 2); }
    Size size() { return legs; }
    [mutating] void resize(Size size) { legs = size; }
    This doubled() { return { legs * 2 }; }
}

// It holds a resource, so it cannot share the others' words.
struct Stored : INamed {
    RWStructuredBuffer<int> buffer;
    static int corners() { return 7; }
}

IShape make(int kind) {
    if (kind == 0) return Square(3);
    return Triangle(float2(3, 4));
}

int cornersOf<T : INamed>(T shape) { return T.corners(); }

[numthreads(1, 1, 1)]
void main() {
    IShape shapes[2] = { make(opaque(0)), make(opaque(1)) };
    put(shapes[0].area()); put(shapes[1].area());
    put(shapes[0].doubled().area()); put(shapes[1].doubled().area());
    put(int(shapes[0] is Square)); put(int(shapes[1] is Square));
    put(shapes[1].corners()); put(cornersOf(shapes[0]));
    if (let triangle = shapes[1] as Triangle) put(int(triangle.legs.y) / 2);
    var shape = make(opaque(1));
    shape.resize(shape.size());
    put(shape.area() + 14);
    INamed named = shapes[0];
    put(named.corners() * 3);
    named = Stored(results);
    put(named.corners());
}
