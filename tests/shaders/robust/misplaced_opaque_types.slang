using namespace linalg;
typealias Tile = CoopMat<float, MemoryScope.Subgroup, 8, 8, CoopMatMatrixUse.MatrixAccumulator>;
Texture2D<float> heights;
RWStructuredBuffer<float> results;

Tile bound; //~ error V0708 only a local or `static` variable
groupshared Texture2D<float> chosen[2]; //~ error V0708 group-shared memory cannot

[shader("compute")] [numthreads(32, 1, 1)]
void main(uint i : SV_GroupIndex) {
    chosen[i] = heights;
    results[0] = bound[0] + chosen[0].Load(0);
}
