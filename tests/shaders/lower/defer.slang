//@ slangc -entry main -stage compute
//@ buffer results: i32 0*64
//@ expect results: i32 1 2 3 0 10 11 12 5 4 7
#include "support/put.hlsli"

int returnsFirst() {
    int x = 4;
    defer { x = 5; put(x); }
    return x;
}

[numthreads(1, 1, 1)]
void main() {
    {
        defer put(3);
        defer put(2);
        put(1);
    }
    for (int i = 0; i < opaque(5); i++) {
        defer put(10 + i);
        if (i == 1) continue;
        if (i == 2) break;
        put(i);
    }
    put(returnsFirst());
    outer: for (;;) {
        defer put(7);
        for (;;) break outer;
    }
}
