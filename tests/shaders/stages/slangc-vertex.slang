// A column-major matrix takes a location for each column, and indices count from the start of the draw.
//@ slangc -entry vertexMain -stage vertex
//@ has: OpEntryPoint Vertex ... "main"
//@ has: OpDecorate %weight Location 3
//@ has: BuiltIn BaseVertex
//@ has: BuiltIn BaseInstance
float4 vertexMain(float2x3 basis, float weight, uint vertex : SV_VertexID, uint instance : SV_InstanceID) : SV_Position {
    return float4(basis[1] * weight, vertex + instance);
}
