//@ dxc -T ps_6_6 -E main
//@ has: OpDecorate %tint Binding 0
//@ has: OpDecorate %ResourceDescriptorHeap Binding 1
//@ has: OpDecorate %ResourceDescriptorHeap_0 Binding 1
//@ has: OpDecorate %SamplerDescriptorHeap Binding 2
StructuredBuffer<float4> tint;

float4 main(float2 uv : UV) : SV_Target {
    SamplerState filter = SamplerDescriptorHeap[0];
    Texture2D albedo = ResourceDescriptorHeap[1];
    ByteAddressBuffer bytes = ResourceDescriptorHeap[2];
    return albedo.Sample(filter, uv) * tint[bytes.Load(0)];
}
