//@ slangc -entry main -stage compute
//@ buffer results: i32 0*64
//@ expect results: i32 1 7 2 9 2 12 42
#include "support/put.hlsli"

static int sets = 0;

struct Pair {
    int2 stored;
    property int2 swapped {
        get { return stored.yx; }
        set { sets++; stored = newValue.yx; }
    }
}

struct Window {
    int first;
    __subscript(int index) -> int { ref { return results[first + index]; } }
}

void triple(inout int x) { x *= 3; }

[numthreads(1, 1, 1)]
void main() {
    Pair pair = { int2(1, 2) };
    pair.swapped.y += 6;
    put(sets); put(pair.stored.x); put(pair.stored.y);
    pair.swapped[opaque(1)] = 9;
    put(pair.stored.x); put(sets);
    pair.stored.y = 4;
    triple(pair.swapped.x);
    put(pair.stored.y);
    Window window = { 4 };
    window[2] = 42;
}
