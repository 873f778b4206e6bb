//@ dxc -T ms_6_5 -fspv-target-env=vulkan1.3
struct Vertex { float4 position : SV_Position; };

[outputtopology("line")] [numthreads(1, 1, 1)]
void main(out vertices Vertex ends[2], out indices uint2 lines[1]) {
    SetMeshOutputCounts(2, 1);
    ends[1].position = ends[0].position; //~ error V0632
}
