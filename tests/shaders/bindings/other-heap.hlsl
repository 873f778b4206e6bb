//@ dxc -T ps_6_6 -fvk-bind-resource-heap 3 0 -fvk-bind-sampler-heap 5 0
//@ count 2: Binding 5
//@ lacks: Binding 3
float4 main() : SV_Target {
    Texture2D image = SamplerDescriptorHeap[0];
    SamplerState filter = SamplerDescriptorHeap[1];
    return image.Sample(filter, 0.5);
}
