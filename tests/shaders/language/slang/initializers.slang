//@ buffer io: i32 0*12
//@ expect io: i32 5 1 5 6 0 9 3 4 -128 2 10 8
RWStructuredBuffer<int> io;

struct Defaults { int a; int b = 5; }
struct Built {
    int total = 1;
    __init() { total += 5; }
    __init(int a, int b) { total = a * b; }
}
struct Empty {}
struct OnEmpty : Empty { int first; }
[Flags] enum Bits : int8_t { Low = 0x40, High, Wrapped, Next }

[numthreads(1, 1, 1)]
void main() {
    Defaults untouched;
    io[0] = untouched.b;
    Defaults partial = { 1 };
    io[1] = partial.a;
    io[2] = partial.b;
    Built built = {};
    io[3] = built.total;
    int padded[4] = { 1, 2 };
    io[4] = padded[3];
    Built pair = { 3, 3 };
    io[5] = pair.total;
    int2 rows[] = { 1, 2, { 3, 4 }, int2(5, 6) };
    io[6] = rows.getCount();
    io[7] = rows[1].y;
    io[8] = int(Bits.High);
    io[9] = int(Bits.Next);
    Defaults many[3] = {};
    io[10] = many[0].b + many[2].b;
    OnEmpty derived = { 8 };
    io[11] = derived.first;
}
