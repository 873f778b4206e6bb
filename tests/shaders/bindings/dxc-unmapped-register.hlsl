//@ dxc -T ps_6_0 -E main -fvk-bind-register t0 0 4 1
Texture2D mapped : register(t0);
Texture2D forgotten : register(t1); //~ error V0602

float4 main() : SV_Target { return 0; }
