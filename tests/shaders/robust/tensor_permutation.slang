using namespace linalg;
typealias Tile = CoopMat<half, MemoryScope.Subgroup, 16, 16, CoopMatMatrixUse.MatrixAccumulator>;
RWByteAddressBuffer memory;

[shader("compute")] [numthreads(32, 1, 1)]
void main() {
    let tensor = TensorLayout<2>().Dimension(16, 16);
    let view = TensorView<2, false, 1, 1>(); //~ error V0701 each dimension once
    Tile(1).Store(memory, 0, tensor, view);
}
