// The result is numbered before the `out` parameters, and all the clip distances share one array.
//@ dxc -T vs_6_0 -E main -fvk-invert-y
//@ has: OpDecorate %in_var_BASIS Location 0
//@ has: OpDecorate %in_var_FLAG Location 2
//@ has: OpDecorate %out_var_COLOR Location 0
//@ has: OpDecorate %out_var_EXTRA Location 1
//@ has: OpVariable %_ptr_Output__arr_float_uint_3 Output
//@ has: OpFNegate
//@ lacks: BaseVertex
struct Output {
    float4 position : SV_Position;
    float2 far : SV_ClipDistance1;
    float near : SV_ClipDistance0;
    float3 color : COLOR;
};

Output main(float2x3 basis : BASIS, bool flag : FLAG, uint index : SV_VertexID, out float extra : EXTRA) {
    extra = flag ? 1 : index;
    Output output = { float4(basis[0], 1), basis[1].xy, basis[1].z, basis[1] };
    return output;
}
