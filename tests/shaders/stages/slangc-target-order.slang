//@ slangc -entry main -stage fragment
//@ has: OpDecorate %result_glow Location 1
struct Targets {
    float4 color : SV_Target0;
    float4 glow : SV_Target2; //~ warning V0631 attachment 1
}

Targets main() { return { float4(1), float4(2) }; }
