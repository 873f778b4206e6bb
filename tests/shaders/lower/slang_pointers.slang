//@ slangc -entry main -stage compute
//@ buffer results: i32 0*64
//@ expect results: i32 7 3 2 28 5 32 4 9
#include "support/put.hlsli"

typealias SharedPtr<T> = Ptr<T, Access::ReadWrite, AddressSpace::GroupShared>;
groupshared int shared[4];

struct Padded { int a; float3 b; };
struct Tail { int a; uint8_t b; };
struct Bytes<T> { uint8_t data[sizeof(T)]; };

void set(SharedPtr<int> pointer, int value) { pointer[1] = value; }
Ref<int> slot(int index) { return shared[index]; }
int count(int values[]) { return values.getCount(); }

[numthreads(1, 1, 1)]
void main() {
    set(__getAddress(shared[0]), 7);
    put(shared[1]);
    int three[3] = { 1, 2, 3 };
    int two[2] = { 1, 2 };
    put(count(three)); put(count(two));
    put(sizeof(Padded, Std430DataLayout)); put(sizeof(Tail));
    put(sizeof(Bytes<double4>)); put(alignof(Padded));
    slot(opaque(2)) = 8;
    slot(2)++;
    put(shared[2]);
}
