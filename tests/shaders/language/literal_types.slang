//@ buffer results: i32 0*12
//@ expect results: i32 0 1 2 3 4 1 0 1 44 7 3 9
RWStructuredBuffer<int> results;

int sort(int x) { return 0; }
int sort(uint x) { return 1; }
int sort(int64_t x) { return 2; }
int sort(intptr_t x) { return 3; }
int sort(uintptr_t x) { return 4; }

struct Wrapping<let N : uint> { int items[N - 1 > 5 ? 1 : 2]; }
int narrowed<let N : int>() { int items[(uint8_t)N]; return items.getCount(); }
int chosen<let N : int>() { int items[N ? 7 : 2]; return items.getCount(); }

struct Handle { int value; }
__prefix int operator*(Handle handle) { return handle.value; }

struct Holder { Handle handle; }

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    results[0] = sort(1L);
    results[1] = sort(1UL);
    results[2] = sort(1LL);
    results[3] = sort(1Z);
    results[4] = sort(1UZ);
    results[5] = sort('A');
    results[6] = sort(-2147483648L);
    Wrapping<0> wrapping;
    results[7] = wrapping.items.getCount();
    results[8] = narrowed<300>();
    results[9] = chosen<2>();
    results[10] = *Handle(3);
    results[11] = Holder(0).handle.value + 9;
}
