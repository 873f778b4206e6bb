//@ dxc -T ps_6_0 -E main
[[vk::ext_instruction(1.5)]] float negate(float x); //~ error V0252 takes an integer

float4 main() : SV_Target { return negate(1); }
