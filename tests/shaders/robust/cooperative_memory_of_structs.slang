using namespace linalg;
struct Pair { float a, b; }
RWStructuredBuffer<Pair> pairs;

[shader("compute")] [numthreads(32, 1, 1)]
void main() {
    var ones = CoopMat<float, MemoryScope.Subgroup, 8, 8, CoopMatMatrixUse.MatrixAccumulator>(1.0);
    ones.Store<CoopMatMatrixLayout.RowMajor>(pairs, 0, 8); //~ error V0501 numbers or vectors
}
