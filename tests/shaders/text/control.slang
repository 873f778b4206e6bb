//@ slangc -entry run -stage compute -target glsl
//@ slangc -entry run -stage compute -target hlsl
//@ slangc -entry run -stage compute -target wgsl
//@ slangc -entry run -stage compute -target cpp
//@ slangc -entry run -stage compute -target cuda
//@ buffer values: i32 5 7 0*6
//@ expect values: i32 5 7 10 3 7 5 -1 21
//@ has: for (
//@ has: sumBelow(
//@ lacks: determinant
// Loops, early exits and swaps, with names that are keywords of one target or another.
RWStructuredBuffer<int> values;

struct Pair { int union; int loop; }

[noinline] int sumBelow(int layout) {
    int total = 0;
    for (int i = 0; i < layout; i++) total += i;
    return total;
}

[noinline] int firstSquareAbove(int fn) {
    for (int i = 0; i < 100; i++) {
        switch (i * i > fn ? 1 : 0) {
        case 1: return i;
        default: continue;
        }
    }
    return -1;
}

[noinline] void swapTimes(inout Pair ptr, int times) {
    while (times-- > 0) ptr = { ptr.loop, ptr.union };
}

[numthreads(1, 1, 1)]
void run() {
    values[2] = sumBelow(values[0]);
    values[3] = firstSquareAbove(values[1]);
    Pair pair = { values[0], values[1] };
    swapTimes(pair, values[0]);
    values[4] = pair.union;
    values[5] = pair.loop;
    values[6] = -values[1] % 3;
    values[7] = dot(select(int2(values[0], values[1]) < 6, int2(1, 2), int2(3, 4)), int2(1, 5));
}
