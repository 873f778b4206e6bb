// Each type that a `__DynamicResource` is cast to is a variable at its binding.
//@ slangc -entry main -stage compute
//@ buffer 3: u32 5
//@ buffer 3: u32 0
//@ expect 0: u32 10
//@ buffer 0: u32 0
//@ count 2: Binding 3
[vk::binding(3)] __DynamicResource heap[2];
RWStructuredBuffer<uint> result;

[noinline]
uint first(__DynamicResource entry) { return entry.as<ByteAddressBuffer>().Load(0); }

[numthreads(1, 1, 1)]
void main() { result[0] = first(heap[0]) + heap[0].as<StructuredBuffer<uint>>()[0]; }
