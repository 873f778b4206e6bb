RWStructuredBuffer<int> results;

interface ISource { int read(); }
struct One : ISource { int read() { return 1; } }
struct Two : ISource { int read() { return 2; } }
struct Wrapper<T : ISource> : ISource { T inner; int read() { return inner.read(); } }

ISource wrapped<T : ISource>(T inner) { return Wrapper<T>(inner); }

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    ISource source = One();
    if (results[0] > 0) source = Two();
    for (int i = 0; i < results[1]; i++) source = wrapped(source); //~ error V0003 new types
}
