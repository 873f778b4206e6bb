//@ slangc -entry main -stage compute
//@ buffer results: i32 0*64
//@ expect results: i32 12 7 16 25 6 8
#include "support/put.hlsli"

int twice(IFunc<int, int> f, int x) { return f(f(x)); }
R apply<R, F : IFunc<R, int>>(F f) { return f(5); }
int square(int x) { return x * x; }
int viaType(functype(int) -> int f) { return f(5); }

struct Counter {
    int step;
    int after(int start) { return twice((int x) => x + step, start); }
}

T identity<T>(T value) { return (() => value)(); }

[numthreads(1, 1, 1)]
void main() {
    int factor = opaque(2);
    let scale = (int x) => x * factor;
    factor = 100;
    put(twice(scale, 3));
    const int size = 2;
    put(apply((int x) => {
        int values[size] = { x, size };
        let inner = () => values[0] + values[1];
        return inner();
    }));
    put(twice(square, 2));
    put(viaType(square));
    put(Counter(3).after(0));
    put(identity(8));
}
