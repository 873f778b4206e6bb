//@ dxc -T ps_6_0 -E main
[[vk::ext_builtin_input(1)]] static const float pointSize;

float4 main() : SV_Target { return pointSize; } //~ error V0705 cannot be used in a fragment shader
