interface IShape { void draw(); };
struct Square : IShape { void draw() {} };
struct Loud : IShape {
    int draw() { return 1; } //~ error V0232
};

enum Mode { Fast };
struct Moded<let M : Mode> {};
struct Backwards<T = U, U = int> {}; //~ error V0250

struct Open { int items[]; };
struct Closed {
    Open open; //~ error V0250
    int after;
};

namespace first { static int twice; }
namespace second { static int twice; }
using first;
using second;

void replace(out IShape shape) { shape = Square(); }
void bump(inout int count) {}

[shader("compute")] [numthreads(1, 1, 1)]
void generic<T>() {} //~ error V0260

void body() {
    Square square;
    replace(square); //~ error V0223
    float fraction = 0;
    bump(fraction); //~ error V0223
    Moded<0> moded; //~ error V0220
    twice = 1; //~ error V0203
    const int past = 2;
    int pair[2] = {};
    pair[past] = 0; //~ error V0225
    let partial = (int x) => { if (x > 0) return 1; }; //~ error V0241
}
