//@ buffer values: i32 3
//@ expect values: i32 33
//@ count 1: = OpFunction %int DontInline
//@ count 2: OpFunctionCall %int
RWStructuredBuffer<int> values;

[noinline] int kept(int x) { return x + 1; }
[ForceInline] int forced(int x) { return x * 2; }
[__unsafeForceInlineEarly] int early(int x) { return x * 4; }

[numthreads(1, 1, 1)]
void main() { values[0] = kept(forced(early(kept(values[0])))); }
