//@ dxc -T ms_6_5 -E main -fspv-target-env=vulkan1.3
struct Vertex { float4 position : SV_Position; };

[outputtopology("triangle")] [numthreads(1, 1, 1)]
void main(out vertices Vertex corners[2], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1); //~ error V0708 room for 2
}
