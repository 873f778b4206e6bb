// With this flag slangc reads structs from raw buffers as std430.
//@ slangc -fvk-use-gl-layout
//@ buffer raw: f32 1 0 0 0 2 3 4 0 0
//@ expect raw: f32 1 0 0 0 2 3 4 0 4
struct Item { float first; float3 rest; }
RWByteAddressBuffer raw;
[shader("compute")] [numthreads(1, 1, 1)] void main() { raw.Store(32, raw.Load<Item>(0).rest.z); }
