//@ slangc -entry main -stage compute -conformance Add:IStep=5 -conformance Scale:IStep=2
//@ buffer steps: u32 0 0 5 0 3 0  0 0 2 0 4 1
//@ buffer results: i32 0 0
//@ expect results: i32 17 12
[anyValueSize(8)]
interface IStep { int apply(int x); }
struct Add : IStep { int amount; int apply(int x) { return x + amount; } }
struct Scale : IStep { int factor; int bias; int apply(int x) { return x * factor + bias; } }

StructuredBuffer<IStep> steps;
RWStructuredBuffer<int> results;

[numthreads(1, 1, 1)]
void main() {
    results[0] = steps[1].apply(steps[0].apply(1));
    results[1] = createDynamicObject<IStep>(2, int2(5, 2)).apply(2);
}
