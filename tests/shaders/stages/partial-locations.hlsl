//@ dxc -T vs_6_0 -E main
float4 main([[vk::location(1)]] float4 placed : A,
            float4 loose : B) : SV_Position { //~ error V0626
    return placed + loose;
}
