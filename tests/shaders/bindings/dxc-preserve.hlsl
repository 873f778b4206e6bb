//@ dxc -T vs_6_0 -E main -fspv-preserve-bindings -fspv-preserve-interface -fspv-reflect -auto-binding-space 5
//@ has: OpDecorate %unused DescriptorSet 5
//@ has: OpDecorate %placed DescriptorSet 0
//@ has: OpDecorate %in_var_IGNORED Location 0
//@ has: UserTypeGOOGLE "rwtexture2darray:<float2>"
//@ has: OpTypeImage ... Rg32f
RWTexture2DArray<float2> unused;
SamplerState placed : register(s0, space0);

float4 main(float ignored : IGNORED) : SV_Position { return 0; }
