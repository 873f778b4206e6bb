// A semantic that a field inherits keeps its letter case, on which the alphabetical order depends.
//@ dxc -T ps_6_0 -E main -fvk-stage-io-order=alpha
//@ has: %in_var_NZ Location 0
//@ has: %in_var_Normal1 Location 1
//@ has: %in_var_Normal2 Location 2
struct Pair { float3 first; float second; };

float4 main(Pair pair : Normal1, float other : NZ) : SV_Target { return float4(pair.first, pair.second + other); }
