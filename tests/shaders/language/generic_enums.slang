//@ buffer results: i32 0*4
//@ expect results: i32 1 3 2 4
RWStructuredBuffer<int> results;

enum Bits { Low = 1, High = 2 }

bool is_before<T : IComparable>(T a, T b) { return a < b; }
T both<T : ILogical>(T a, T b) { return a | b; }
T doubled<T : ILogical>(T a) { return a << 1; }
int tag<T : __EnumType>(T value) { return int(value); }

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    results[0] = is_before(Bits.Low, Bits.High);
    results[1] = int(both(Bits.Low, Bits.High));
    results[2] = tag(Bits.High);
    results[3] = int(doubled(Bits.High));
}
