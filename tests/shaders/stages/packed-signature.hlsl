// Values share a location only if they are interpolated alike.
//@ dxc -T ps_6_0 -E main -pack-optimized
//@ has: OpDecorate %in_var_C Location 0
//@ has: OpDecorate %in_var_C Component 2
//@ has: OpDecorate %in_var_B Location 1
float4 main(float2 a : A, nointerpolation float b : B, float c : C) : SV_Target { return float4(a, b, c); }
