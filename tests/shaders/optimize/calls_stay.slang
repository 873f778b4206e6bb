// A call tree that doubles at each level is not inlined whole, and `[noinline]` is kept.
//@ buffer values: f32 0
//@ expect values: f32 1
//@ has: OpFunctionCall ... %kept
//@ has: OpFunctionCall ... %level
RWStructuredBuffer<float> values;

float level0(float x) { return x * x; }
#define LEVEL(n, below) float level##n(float x) { return level##below(x) * level##below(x + 1); }
LEVEL(1, 0) LEVEL(2, 1) LEVEL(3, 2) LEVEL(4, 3) LEVEL(5, 4) LEVEL(6, 5) LEVEL(7, 6) LEVEL(8, 7)

[noinline] float kept(float x) { return x + 1; }

[shader("compute")] [numthreads(1, 1, 1)]
void main() { values[0] = kept(min(0, level8(values[0] + 1))); }
