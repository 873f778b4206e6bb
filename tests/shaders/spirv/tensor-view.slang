//@ slangc
//@ has: OpTypeTensorViewNV %uint_2 %true %uint_1 %uint_0
//@ has: OpCooperativeMatrixLoadTensorNV ... TensorView
//@ has: OpCooperativeMatrixTransposeNV
using namespace linalg;
typealias Sum = CoopMat<half, MemoryScope.Subgroup, 16, 16, CoopMatMatrixUse.MatrixAccumulator>;
[shader("compute")] [numthreads(32, 1, 1)] void main(uniform half* from, uniform RWByteAddressBuffer to) {
    let tensor = TensorLayout<2>().Dimension(16, 16);
    let view = TensorView<2, true, 1, 0>().Dimension(16, 16).Clip(0, 8, 0, 8);
    let sum = Sum.Load(from, Sum(1), tensor, view);
    sum.Transpose().Store(to, 0, tensor, view);
    sum.convertUse<CoopMatMatrixUse.MatrixA>().Store(from, tensor);
}
