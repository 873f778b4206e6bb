//@ dxc -T cs_6_0 -E main
//@ buffer results: i32 0*64
//@ expect results: i32 3 11 1 6 2 18 4
#include "support/put.hlsli"

static int global = 1;
groupshared uint counter;

void both(inout int a, inout int b) { a += 1; b += 2; }
void readsGlobal(inout int a) { a = 10; a += global; }
void half_of(float x, out float result) { result = x / 2; }
void twice(inout int2 v) { v *= 2; }
void count(inout uint shared_counter) { InterlockedAdd(shared_counter, 1); }

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    if (lane == 0) counter = 0;
    GroupMemoryBarrierWithGroupSync();
    count(counter);
    GroupMemoryBarrierWithGroupSync();
    if (lane != 0) return;

    int x = opaque(1);
    both(x, x);
    put(x);
    readsGlobal(global);
    put(global);
    int converted;
    half_of(3, converted);
    put(converted);
    int3 v = int3(3, 2, 9);
    twice(v.xz);
    put(v.x); put(v.y); put(v.z);
    put(counter);
}
