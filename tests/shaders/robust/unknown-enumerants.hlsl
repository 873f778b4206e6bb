//@ dxc -T ps_6_0 -E main
//@ dxc -T ps_6_0 -E main -fspv-debug=vulkan
[[vk::ext_builtin_input(99999)]] static const int nothing; //~ error V0700 no BuiltIn numbered 99999
struct Data { [[vk::ext_decorate(99999)]] float x; }; //~ error V0700 no Decoration
ConstantBuffer<Data> data;

float4 main() : SV_Target { return nothing + data.x; }
