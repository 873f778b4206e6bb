//@ slangc -entry main -stage compute
//@ buffer results: i32 0*64
//@ expect results: i32 5 6
#include "support/put.hlsli"

//@ lacks: OpSwitch
interface IValue { int get(); }
struct Five : IValue { int get() { return 5; } }
// With dispatch this would call itself.
struct Next : IValue { int get() { return read(Five()) + 1; } }

int read(IValue value) { return value.get(); }

[numthreads(1, 1, 1)]
void main() {
    IValue five = Five();
    put(read(five));
    put(read(Next()));
}
