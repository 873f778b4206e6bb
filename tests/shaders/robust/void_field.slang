//@ buffer given: i32 7
//@ buffer results: i32 0
//@ expect results: i32 7
struct Tagged<T> { int tag; T value; }
ConstantBuffer<Tagged<void>> given;
RWStructuredBuffer<int> results;

[noinline] int tagOf<T>(Tagged<T> tagged) { return tagged.tag; }

[shader("compute")] [numthreads(1, 1, 1)] void main() { results[0] = tagOf(given); }
