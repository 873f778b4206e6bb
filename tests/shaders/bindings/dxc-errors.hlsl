//@ dxc -T ps_6_0 -E main
struct Constants { float scale; };
[[vk::binding(1)]] float loose; //~ error V0603 $Globals
[[vk::push_constant]] Constants first;
[[vk::push_constant]] Constants second; //~ error V0606
[[vk::image_format("r32ui")]] RWTexture2D<float> depths; //~ error V0605 cannot hold
SubpassInput<float4> previous; //~ warning V0609

float4 main() : SV_Target { return 0; }
