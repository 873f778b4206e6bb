//@ dxc -T ps_6_1 -E main
float4 main(float4 color : COLOR) : SV_Target {
    return GetAttributeAtVertex(color, 1); //~ error V0630 nointerpolation
}
