//@ slangc -entry main -stage compute -I support -conformance Double:IStep=4
//@ buffer results: i32 4
//@ expect results: i32 42
// `Double` cannot be named from here.
import all_steps;
RWStructuredBuffer<int> results;

[numthreads(1, 1, 1)]
void main() { results[0] = createDynamicObject<IStep>(results[0], 0).apply(21); }
