//@ dxc -T ps_6_0 -E main
float4 main(float4 color : COLOR) : SV_Target {
    return EvaluateAttributeCentroid(color * 2); //~ error V0630
}
