//@ slangc
struct Vertex { float4 position : SV_Position; }

[shader("mesh"), outputtopology("point"), numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex, out vertices Vertex points[1], out indices uint numbers[1]) {
    points[i].position.x += 1; //~ error V0632
}
