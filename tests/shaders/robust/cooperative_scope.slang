using namespace linalg;
RWStructuredBuffer<float> io;

[shader("compute")] [numthreads(32, 1, 1)]
void main() {
    var ones = CoopMat<float, MemoryScope.Device, 8, 8, CoopMatMatrixUse.MatrixAccumulator>(1.0); //~ error V0701 workgroup or a subgroup
    ones.Store<CoopMatMatrixLayout.RowMajor>(io, 0, 8);
}
