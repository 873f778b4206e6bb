//@ slangc -entry run -stage compute -target cuda
//@ buffer inputs: f16 1 2 3 4 5 6 7 8
//@ buffer sums: f32 0*136
//@ buffer clamped: i32 2147483640*64
//@ expect sums: f32 37.5 47.5 _*6 77.5 103.5 _*54 -37.5 -77.5 _*6 -47.5 _*55 6 8
//@ expect clamped: i32 2147483647*64
using namespace linalg;
StructuredBuffer<half> inputs;
RWStructuredBuffer<float> sums;
RWStructuredBuffer<int> clamped;
groupshared half table[32];

typealias Left<T : __BuiltinArithmeticType> = CoopMat<T, MemoryScope.Subgroup, 8, 4, CoopMatMatrixUse.MatrixA>;
typealias Right<T : __BuiltinArithmeticType> = CoopMat<T, MemoryScope.Subgroup, 4, 8, CoopMatMatrixUse.MatrixB>;
typealias Sum<T : __BuiltinArithmeticType> = CoopMat<T, MemoryScope.Subgroup, 8, 8, CoopMatMatrixUse.MatrixAccumulator>;

[numthreads(32, 1, 1)]
void run(uint lane : SV_GroupIndex) {
    table[lane] = inputs[lane % 8];
    GroupMemoryBarrierWithGroupSync();
    // The rows of `a` are 1 2 3 4 and 5 6 7 8 in turn; column n of `b` starts at 1 + n.
    let a = Left<half>.Load<CoopMatMatrixLayout.RowMajor>(table, 0, 4);
    let b = Right<half>.Load<CoopMatMatrixLayout.ColumnMajor>(table, 0, 1);
    let product = coopMatMulAdd<float, false>(a, b, Sum<float>(7.5));
    let sum = product + Sum<float>(0.0) * 2.0;
    sum.Store<CoopMatMatrixLayout.RowMajor>(sums, 0, 8);
    (-sum).Store<CoopMatMatrixLayout.ColumnMajor>(sums, 64, 8);

    var doubled = Left<float>(a);
    for (int i = 0; i < doubled.GetLength(); i++) doubled[i] *= 2;
    if (lane == 2 || lane == 3) sums[126 + lane] = doubled[0];
    GroupMemoryBarrierWithGroupSync();

    let near = Sum<int>.Load<CoopMatMatrixLayout.RowMajor>(clamped, 0, 8);
    coopMatMulAdd<int, true>(Left<int8_t>(3), Right<int8_t>(1), near).Store<CoopMatMatrixLayout.RowMajor>(clamped, 0, 8);
}
