//@ buffer numbers: f32 1 2 3 4 5 6 7 8 0*56
//@ buffer products: f32 0*64
//@ buffer mapped: f32 0*64
//@ buffer sums: f32 0*64
//@ expect products: f32 73*8 1*56
//@ expect mapped: f32 2 5 8 11 14 17 20 23   10 11 12 13 14 15 16 17
//@ expect sums: f32 36*8 0*56
using namespace linalg;

StructuredBuffer<float> numbers;
RWStructuredBuffer<float> products, mapped, sums;

typealias Tile<T : __BuiltinArithmeticType, let use : CoopMatMatrixUse> = CoopMat<T, MemoryScope.Subgroup, 8, 8, use>;
typealias Sums = Tile<float, CoopMatMatrixUse.MatrixAccumulator>;
static const CoopMatMatrixLayout byRows = CoopMatMatrixLayout.RowMajor;

[numthreads(8, 1, 1)]
void main() {
    let a = Tile<float, CoopMatMatrixUse.MatrixA>.Load<byRows>(numbers, 0, 8);
    let b = Tile<float, CoopMatMatrixUse.MatrixB>(2.0);
    coopMatMulAdd<float, false>(a, b, Sums(1.0)).Store<byRows>(products, 0, 8);

    let tile = Sums.Load<byRows>(numbers, 0, 8);
    makeTuple(tile, tile * 3.0 - tile - tile)
        .MapElement((uint row, uint column, float x, float y) => x + y + 10 * row + column)
        .Store<byRows>(mapped, 0, 8);
    tile.ReduceRow<8>((float x, float y) => x + y).Store<byRows>(sums, 0, 8);
}
