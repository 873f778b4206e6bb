// An array in a struct stays one array, and one in a `cbuffer` does not.
//@ dxc -T ps_6_0 -E main -fspv-flatten-resource-arrays
//@ has: %material_layers Binding 1
//@ has: loose_1_ Binding 4
struct Material { Texture2D<float4> base; Texture2D<float4> layers[2]; };
Material material;
cbuffer Frame { Texture2D<float4> loose[2]; float4 tint; };

float4 main() : SV_Target { return material.layers[1][uint2(0, 0)] + loose[1][uint2(0, 0)] + tint; }
