// A static variable that holds a resource, used by a function that asks not to be inlined.
//@ dxc -T cs_6_0 -E main
//@ buffer values: u32 3 0
//@ expect values: u32 3 9
//@ lacks: OpFunctionCall
RWStructuredBuffer<uint> values;
static struct { RWStructuredBuffer<uint> data; uint factor; } view = { values, 3 };

[noinline] uint scaled(uint i) { return view.data[i] * view.factor; }

[numthreads(1, 1, 1)]
void main() { view.data[1] = scaled(0); }
