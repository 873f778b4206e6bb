//@ slangc -entry main -stage compute
//@ buffer results: i32 0*64
//@ expect results: i32 0x00020001 0x3f800000 2 1 0x0403 0 12 8
#include "support/put.hlsli"

struct Mixed { uint16_t a; uint16_t b; float c; }
struct Padded { uint8_t a; uint b; uint c; }

[numthreads(1, 1, 1)]
void main() {
    Mixed mixed = { uint16_t(opaque(1)), 2, 1.0 };
    int2 words = bit_cast<int2>(mixed);
    put(words.x); put(words.y);
    Mixed back = bit_cast<Mixed>(words);
    put(back.b); put(int(back.c));
    int2 wider = reinterpret<int2>(uint8_t2(uint8_t(opaque(3)), 4));
    put(wider.x); put(wider.y);
    put(sizeof(Padded)); put(alignof(double));
}
