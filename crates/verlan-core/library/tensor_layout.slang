// Addressing a cooperative matrix as a slice of a tensor, by SPV_NV_tensor_addressing.

#define TENSOR OpExtension "SPV_NV_tensor_addressing"; OpCapability TensorAddressingNV
#define CHANGED(instruction, ...) \
    { RETURN_ASM(TENSOR; result : $$This = OpTensor##instruction##NV $this __VA_ARGS__) }
#define CHECKED(count, ...) { static_assert(dimensions == count, "give one argument for each dimension"); __VA_ARGS__ }

// Calls `DEFINE(count, parameters, operands)` for each number of dimensions.
#define EACH_RANK(DEFINE, PARAMETER, OPERAND) \
    DEFINE(1, (PARAMETER(0)), OPERAND(0)) \
    DEFINE(2, (PARAMETER(0), PARAMETER(1)), OPERAND(0) OPERAND(1)) \
    DEFINE(3, (PARAMETER(0), PARAMETER(1), PARAMETER(2)), OPERAND(0) OPERAND(1) OPERAND(2)) \
    DEFINE(4, (PARAMETER(0), PARAMETER(1), PARAMETER(2), PARAMETER(3)), OPERAND(0) OPERAND(1) OPERAND(2) OPERAND(3)) \
    DEFINE(5, (PARAMETER(0), PARAMETER(1), PARAMETER(2), PARAMETER(3), PARAMETER(4)), \
           OPERAND(0) OPERAND(1) OPERAND(2) OPERAND(3) OPERAND(4))

#define SIZE_PARAMETER(i) uint size##i
#define SIZE_OPERAND(i) $size##i
#define SPAN_PARAMETER(i) uint start##i, uint size##i
#define SPAN_OPERAND(i) $start##i $size##i

#define SIZE_SETTERS(count, parameters, operands) \
    This Dimension parameters CHECKED(count, CHANGED(LayoutSetDimension, operands)) \
    This Stride parameters CHECKED(count, CHANGED(LayoutSetStride, operands)) \
    This BlockSize parameters CHECKED(count, CHANGED(LayoutSetBlockSize, operands))

#define VIEW_SETTERS(count, parameters, operands) \
    This Dimension parameters CHECKED(count, CHANGED(ViewSetDimension, operands)) \
    This Stride parameters CHECKED(count, CHANGED(ViewSetStride, operands))

#define SLICE(count, parameters, operands) This Slice parameters CHECKED(count, CHANGED(LayoutSlice, operands))

namespace linalg {
    enum CoopMatClampMode { Undefined, Constant, ClampToEdge, Repeat, RepeatMirrored }

    [require(tensor_addressing)] __intrinsic_type(spirv, 5370) struct TensorLayout<let dimensions : uint,
        let mode : CoopMatClampMode = CoopMatClampMode.Undefined> {
        __init() { this = __created(); }
        static This __created() { RETURN_ASM(TENSOR; result : $$This = OpCreateTensorLayoutNV) }

        EACH_RANK(SIZE_SETTERS, SIZE_PARAMETER, SIZE_OPERAND)
        EACH_RANK(SLICE, SPAN_PARAMETER, SPAN_OPERAND)
        This ClampValue(CoopMatClampMode value) CHANGED(LayoutSetClampValue, $(int(value)))
    }

    // The back end keeps as much of the permutation as there are dimensions.
    __intrinsic_type(spirv, 5371) struct TensorView<let dimensions : uint, let hasSizes : bool, let p0 : uint = 0,
        let p1 : uint = 1, let p2 : uint = 2, let p3 : uint = 3, let p4 : uint = 4> {
        __init() { this = __created(); }
        static This __created() { RETURN_ASM(TENSOR; result : $$This = OpCreateTensorViewNV) }

        EACH_RANK(VIEW_SETTERS, SIZE_PARAMETER, SIZE_OPERAND)
        This Clip(uint row, uint rows, uint column, uint columns) CHANGED(ViewSetClip, $row $rows $column $columns)
    }
}
