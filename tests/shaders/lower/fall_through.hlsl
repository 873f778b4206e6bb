//@ dxc -T cs_6_0 -E main
//@ buffer results: i32 0*64
//@ expect results: i32 1111 1110 1100 1000 1100 5 7 7 6 8
#include "support/put.hlsli"

int run(int selector) {
    int sum = 0;
    switch (selector) {
    case 0: sum += 1;
    case 1: sum += 10;
    default:
    case 2: sum += 100;
    case 3: sum += 1000; break;
    case 5: return 5;
    case 6:
        int later;
        later = 7;
        if (sum == 0) return later;
    case 7:
        later = 7;
        sum = later;
    }
    return sum;
}

[numthreads(1, 1, 1)]
void main() {
    for (int i = 0; i < 8; i++) put(run(opaque(i)));
    int sum = 0;
    for (int j = 0; j < opaque(5); j++) {
        switch (j) { case 1: case 3: continue; }
        sum += j;
    }
    put(sum);
    do { if (++sum < 8) continue; break; } while (true);
    put(sum);
}
