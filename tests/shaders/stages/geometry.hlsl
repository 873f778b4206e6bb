//@ dxc -T gs_6_0 -E main
//@ has: OpExecutionMode ... InputLines
//@ has: OpExecutionMode ... OutputTriangleStrip
//@ has: OpExecutionMode ... OutputVertices 3
//@ has: OpExecutionMode ... Invocations 2
//@ has: BuiltIn Layer
//@ has: OpEmitVertex
//@ has: OpEndPrimitive
struct Point { float4 position : SV_Position; };
struct Corner {
    float4 position : SV_Position;
    uint layer : SV_RenderTargetArrayIndex;
};

void emit(inout TriangleStream<Corner> stream, float4 position, uint layer) {
    Corner corner = { position, layer };
    stream.Append(corner);
}

[maxvertexcount(3)]
[instance(2)]
void main(line Point ends[2], uint instance : SV_GSInstanceID, inout TriangleStream<Corner> stream) {
    for (uint i = 0; i < 3; i++) emit(stream, ends[i % 2].position + i, instance);
    stream.RestartStrip();
}
