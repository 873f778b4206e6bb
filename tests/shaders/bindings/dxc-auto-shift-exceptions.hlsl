// A `TextureBuffer<T>` is not shifted; a `tbuffer` and the slot of `-fvk-bind-globals` are.
//@ dxc -T ps_6_0 -E main -fvk-t-shift 100 all -fvk-b-shift 40 all -fvk-auto-shift-bindings -fvk-bind-globals 2 0
//@ has: %image Binding 100
//@ has: %table Binding 0
//@ has: Binding 101
//@ has: Binding 42
struct Entry { float4 value; };
Texture2D<float4> image;
TextureBuffer<Entry> table;
tbuffer Extra { float4 extra; };
float4 tint;

float4 main() : SV_Target { return image[uint2(0, 0)] + table.value + extra + tint; }
