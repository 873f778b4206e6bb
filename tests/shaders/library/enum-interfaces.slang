//@ buffer values: u32 1 4 0*5
//@ expect values: u32 1 4 5 4 8 0 1
[Flags] enum Side { Left, Top, Right }
RWStructuredBuffer<uint> values;
T joined<T : ILogical>(T a, T b) { return a | b; }
T greater<T : IComparable>(T a, T b) { return a < b ? b : a; }
T doubled<T : ILogical>(T a) { return a << 1; }
T negated<T : ILogical>(T a) { return !a; }
[shader("compute")] [numthreads(1, 1, 1)] void main() {
    Side a = Side(values[0]), b = Side(values[1]);
    values[2] = uint(joined(a, b));
    values[3] = uint(greater(a, b));
    values[4] = uint(doubled(b));
    values[5] = uint(negated(b));
    values[6] = uint(a != b && (a | b) == Side(5));
}
