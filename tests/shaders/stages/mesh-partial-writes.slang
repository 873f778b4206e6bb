// Writing part of an output reads nothing, which a mesh shader may not do.
//@ slangc
//@ count 0: OpLoad %v4float
struct Vertex { float4 position : SV_Position; float4 color; }

void paint(out float4 color) { color = 1; }

[shader("mesh"), outputtopology("point"), numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex, out vertices Vertex points[1], out indices uint numbers[1]) {
    SetMeshOutputCounts(1, 1);
    points[i].position.xy = float2(1, 2);
    points[i].position.wz = float2(3, 4);
    paint(points[i].color);
    numbers[i] = 0;
}
