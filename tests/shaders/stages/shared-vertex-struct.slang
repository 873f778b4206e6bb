// A fragment shader has no point size or cull flag, so those fields take no location. A pointer passes as an integer.
//@ slangc -entry main -stage fragment
//@ has: OpDecorate %input_colors Location 0
//@ has: %input_colors = OpVariable %_ptr_Input_ulong
//@ lacks: PointSize
struct Vertex {
    float4 position : SV_Position;
    float size : SV_PointSize;
    bool culled : SV_CullPrimitive;
    float4* colors;
}

float4 main(Vertex input) : SV_Target { return input.colors[1]; }
