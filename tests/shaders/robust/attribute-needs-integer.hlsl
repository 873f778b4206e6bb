//@ dxc -T ps_6_0 -E main
[[vk::ext_builtin_output(1.5)]] static int stencil; //~ error V0252 takes an integer
[[vk::binding("0")]] Texture2D image; //~ error V0252 takes an integer

float4 main() : SV_Target { return 1; }
