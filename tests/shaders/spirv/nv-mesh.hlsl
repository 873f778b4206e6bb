//@ dxc -T ms_6_5 -E main
//@ has: OpEntryPoint MeshNV
//@ has: BuiltIn PrimitiveCountNV
//@ has: BuiltIn PrimitiveIndicesNV
//@ has: OpTypeArray %uint %uint_6
//@ has: PerTaskNV
struct Vertex { float4 at : SV_Position; };
struct Task { float4 origin; };

[outputtopology("triangle")] [numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex, in payload Task task, out vertices Vertex points[4], out indices uint3 faces[2]) {
    SetMeshOutputCounts(4, 2);
    points[i].at = task.origin;
    faces[i] = uint3(i, i + 1, i + 2);
}
