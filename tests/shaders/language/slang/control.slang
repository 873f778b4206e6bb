//@ buffer io: i32 2 0*5
//@ expect io: i32 2 0 13 6 30 7
RWStructuredBuffer<int> io;

struct Meters { int value; }
Meters operator+(Meters a, Meters b) { return { a.value + b.value }; }
Optional<int> positive(int x) { if (x > 0) return x; return none; }

[numthreads(1, 1, 1)]
void main() {
    int touched = 0;
    if (io[0] < 0 && touched++ > 0) touched = 100;
    io[1] = touched;
    outer: for (int i = 0; ; i++)
        for (int j = 0; j < 4; j++)
            if (i == 1 && j == 3) { io[2] = i * 10 + j; break outer; }
    int sum = 0;
    $for (k in Range(4)) { int sized[k + 1]; sum += sized.getCount() - 1; }
    io[3] = sum;
    Meters total = { 10 };
    total += Meters(20);
    io[4] = total.value;
    if (let found = positive(io[0] + 5)) io[5] = found;
}
