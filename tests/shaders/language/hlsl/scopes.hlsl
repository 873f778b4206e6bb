//@ dxc -T cs_6_0 -E main
//@ buffer io: i32 5 0*7
//@ expect io: i32 5 3 4 6 11 12 7 2
RWStructuredBuffer<int> io;

namespace outer { namespace inner { int three() { return 3; } } }
using namespace outer;
using inner::three;

struct Light { int power; };
struct Scene { Light Light; static const int count; };
const int Scene::count = 6;
enum Colour { Red = 1, Green, Blue = Green + 5 };

int next(int seed) {
    static int counter = seed * 2;
    return ++counter;
}

[numthreads(1, 1, 1)]
void main() {
    io[1] = three();
    Scene scene = { 4 };
    io[2] = scene.Light.power;
    io[3] = Scene::count;
    io[4] = next(io[0]);
    io[5] = next(100);
    io[6] = Blue;
    int a = 0;
    (a = 1) += 1;
    int same = same = a;
    io[7] = same;
}
