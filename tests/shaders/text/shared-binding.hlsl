//@ compile --stage fragment --target wgsl
// Vulkan reads these two as one combined texture.
Texture2D picture : register(t1);
SamplerState filtering : register(s1); //~ error V0750 WGSL cannot express `picture` and `filtering` both at binding 1

float4 main(float2 uv : TEXCOORD) : SV_Target { return picture.Sample(filtering, uv); }
