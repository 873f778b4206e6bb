//@ slangc -entry main -stage mesh
//@ has: OpSetMeshOutputsEXT
struct Vertex { float4 position : SV_Position; };

// It reads its `out` parameter, which it could not do to the output itself.
void place(out Vertex vertex) {
    vertex.position = 1;
    vertex.position *= 2;
}

[outputtopology("triangle")]
[numthreads(3, 1, 1)]
void main(uint lane : SV_GroupIndex, OutputVertices<Vertex, 3> vertices, OutputIndices<uint3, 1> triangles) {
    SetMeshOutputCounts(3, 1);
    place(vertices[lane]);
    triangles[0] = uint3(0, 1, 2);
}
