//@ dxc -T ps_6_0 -E main
float4 main() : SV_Target {
    /* The braces that this hides are no second error. //~ error V0102
}
