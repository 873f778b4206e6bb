// Lists and casts go leaf by leaf.
//@ dxc -T cs_6_0 -E main
//@ buffer io: i32 0*9
//@ expect io: i32 3 6 3 7 5 -2 9 12 4
RWStructuredBuffer<int> io;

struct Inner { int2 pair; float last; };
struct Outer : Inner { int more[3]; };
struct Packed { uint low : 3; int signedBits : 4; uint whole; };
struct Holder { RWStructuredBuffer<int> buffer; int index; };

[numthreads(1, 1, 1)]
void main() {
    Outer outer = { 1, float2(2, 3), { 4, 5 }, 6 };
    io[0] = outer.last;
    io[1] = outer.more[2];
    int2 open[] = { 1, 2, 3, 4, 5, 6 };
    io[2] = sizeof(open) / sizeof(open[0]);
    io[3] = ((Outer)7).more[1];
    Packed packed = { 13, -2, 9 };
    io[4] = packed.low;
    io[5] = packed.signedBits;
    io[6] = packed.whole;
    Holder holder = { io, 7 };
    holder.buffer[holder.index] = 12;
    io[8] = ((int4)outer).w;
}
