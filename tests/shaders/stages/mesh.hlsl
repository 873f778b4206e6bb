//@ dxc -T ms_6_5 -E main -fspv-target-env=vulkan1.3 -fvk-invert-y
//@ has: OutputVertices 3
//@ has: OutputPrimitivesEXT 1
//@ has: OpDecorate %out_var_ODD PerPrimitiveEXT
//@ has: BuiltIn PrimitiveTriangleIndicesEXT
//@ has: OpVariable ... TaskPayloadWorkgroupEXT
//@ has: OpFNegate
struct Task { float4 corners[3]; };
struct Vertex {
    float4 position : SV_Position;
    float2 clip : SV_ClipDistance;
};
struct Face { bool odd : ODD; };

[outputtopology("triangle")]
[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex, in payload Task task, out vertices Vertex corners[3], out indices uint3 triangles[1],
          out primitives Face faces[1]) {
    SetMeshOutputCounts(3, 1);
    corners[i].position = task.corners[i];
    corners[i].clip.y = i;
    triangles[0] = uint3(0, 1, 2);
    Face face = { i == 1 };
    faces[0] = face;
}
