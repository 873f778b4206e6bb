//@ dxc -T ps_6_0 -E main
float4 main(double at : AT) : SV_Target { return (float)EvaluateAttributeAtSample(at, 1); } //~ error V0708 32-bit
