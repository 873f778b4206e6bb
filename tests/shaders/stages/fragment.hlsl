//@ dxc -T ps_6_1 -E main
//@ has: OpDecorate %in_var_ID Flat
//@ has: OpDecorate %in_var_UV NoPerspective
//@ has: OpDecorate %in_var_UV Centroid
//@ has: OpDecorate %in_var_CORNER PerVertexKHR
//@ has: InterpolateAtSample %in_var_EDGE
//@ has: OpDecorate %out_var_SV_Target3 Location 3
//@ has: DepthGreater
//@ has: BuiltIn SampleMask
struct Input {
    int id : ID;
    noperspective centroid float2 uv : UV;
    nointerpolation float corner : CORNER;
    float3 edge : EDGE;
};

float4 main(Input input, uint mask : SV_Coverage, out float depth : SV_DepthGreaterEqual) : SV_Target3 {
    depth = GetAttributeAtVertex(input.corner, 2) + input.id + mask;
    return float4(input.uv, EvaluateAttributeAtSample(input.edge.zx, 1));
}
