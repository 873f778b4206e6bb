//@ slangc -entry run -stage compute -line-directive-mode standard -target glsl
//@ slangc -entry run -stage compute -line-directive-mode standard -target hlsl
//@ slangc -entry run -stage compute -line-directive-mode standard -target cpp
//@ has: #line 10 "lines.slang"
//@ buffer values: u32 0
RWStructuredBuffer<uint> values;

[numthreads(1, 1, 1)]
void run() {
    values[0] = 1;
}
