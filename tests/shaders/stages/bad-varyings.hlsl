//@ dxc -T ps_6_0 -E main
struct Input {
    float bare; //~ error V0620
    float odd : SV_Nonsense; //~ error V0621
    uint3 thread : SV_DispatchThreadID; //~ error V0622
    float face : SV_IsFrontFace; //~ error V0623
    float2 uv : UV0;
    float2 again : uv; //~ error V0624
};
struct Output {
    [[vk::location(0)]] float4 color : SV_Target0;
    [[vk::location(0)]] float4 glow : SV_Target1; //~ error V0625
};

Output main(Input input) { return (Output)0; }
