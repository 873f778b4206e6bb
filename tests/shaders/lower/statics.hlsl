//@ dxc -T cs_6_0 -E main
//@ buffer results: i32 0*64
//@ expect results: i32 1 2 0 21 1 2 30
#include "support/put.hlsli"

static int order = 0;
int next() { return ++order; }
static int first = next();
static int unused = next();
static int unset;
static const int derived = opaque(20) + first;
static const int table[3] = { 10, 20, 30 };

int calls() { static int count = 0; return ++count; }

[numthreads(1, 1, 1)]
void main() {
    put(first); put(order); put(unset); put(derived);
    put(calls()); put(calls());
    put(table[opaque(2)]);
}
