//@ dxc -T ps_6_0
//@ has: %in_var_A Location 5
//@ has: %in_var_B Location 0
//@ count 1: %image Binding
//@ has: %image Binding 9
[[vk::ext_decorate(/* Binding */ 33, 9)]] Texture2D image;
float4 main([[vk::ext_decorate(/* Location */ 30, 5)]] float a : A, float b : B) : SV_Target {
    return image.Load(int3(a, b, 0));
}
