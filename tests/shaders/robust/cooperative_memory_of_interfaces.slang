using namespace linalg;
RWStructuredBuffer<__BuiltinArithmeticType> anything;

[shader("compute")] [numthreads(32, 1, 1)]
void main() {
    var ones = CoopMat<float, MemoryScope.Subgroup, 8, 8, CoopMatMatrixUse.MatrixAccumulator>(1.0);
    ones.Store<CoopMatMatrixLayout.RowMajor>(anything, 0, 8); //~ error V0701 the memory's element
}
