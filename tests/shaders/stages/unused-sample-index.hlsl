// The input alone makes the shader run for each sample.
//@ dxc -T ps_6_0 -E main
//@ has: BuiltIn SampleId
float4 main(uint index : SV_SampleIndex) : SV_Target { return 1; }
