//@ dxc -T ps_6_0 -E main
struct Material {
    [[vk::binding(1)]] float4 color; //~ error V0252 a global
};
[[vk::location(0)]] Texture2D albedo; //~ error V0252 input or output
[[vk::constant_id(0)]] const int steps; //~ error V0252 default value
[[vk::ext_builtin_input(24)]] uint3 groups; //~ error V0252 static const

float4 main() : SV_Target { return 0; }
