// Matrices whose elements are spread over the invocations of a scope.

#define COOPERATIVE \
    OpExtension "SPV_KHR_cooperative_matrix"; OpCapability CooperativeMatrixKHR; OpCapability VulkanMemoryModel
#define COOPERATIVE_RESULT(Result, ...) RETURN_ASM(COOPERATIVE; result : $$Result = __VA_ARGS__)

#define MATRIX_PARAMETERS \
    T : __BuiltinArithmeticType, let S : MemoryScope, let M : int, let N : int, let use : CoopMatMatrixUse
#define MATRIX CoopMat<T, S, M, N, use>
#define LAYOUT let layout : CoopMatMatrixLayout

// Calls `DEFINE(generic parameters, parameter, element at "at")` for each kind of memory. The first is in parentheses.
#define EACH_WRITABLE_MEMORY(DEFINE) \
    DEFINE((), RWByteAddressBuffer memory, __bufferElement<T>(memory, at)) \
    DEFINE((, E, L : IBufferDataLayout), UNWRAP(RWStructuredBuffer<E, L> memory), __bufferElement<E>(memory, at)) \
    DEFINE((, E, let length : int), __ref E memory[length], memory[at]) \
    DEFINE((, E), Ptr<E> memory, memory[at])

#define EACH_MEMORY(DEFINE) \
    DEFINE((), ByteAddressBuffer memory, __bufferElement<T>(memory, at)) \
    DEFINE((, E, L : IBufferDataLayout), UNWRAP(StructuredBuffer<E, L> memory), __bufferElement<E>(memory, at)) \
    EACH_WRITABLE_MEMORY(DEFINE)

#define HOLDS_NUMBERS(E) static_assert(E is __BuiltinArithmeticType || E is __AnyVector && !IS_BOOL(E), \
    "a cooperative matrix needs memory whose elements are numbers or vectors");

#define LOAD_METHOD(generics, parameter, element) \
    static This Load<LAYOUT UNWRAP generics>(parameter, uint at, uint stride) { \
        return __load<layout>(element, stride); \
    }

#define STORE_METHOD(generics, parameter, element) \
    void Store<LAYOUT UNWRAP generics>(parameter, uint at, uint stride) { __store<layout>(element, stride); }

#define TENSOR_ACCESS \
    COOPERATIVE; OpExtension "SPV_NV_cooperative_matrix2"; OpCapability CooperativeMatrixTensorAddressingNV
#define TENSOR_PARAMETERS let dimensions : uint, let mode : CoopMatClampMode
#define VIEW_PARAMETERS \
    let rank : uint, let hasSizes : bool, let p0 : uint, let p1 : uint, let p2 : uint, let p3 : uint, let p4 : uint
#define TENSOR_ARGUMENT TensorLayout<dimensions, mode> tensor
#define VIEW_ARGUMENT TensorView<rank, hasSizes, p0, p1, p2, p3, p4> view

// `parameters` are in parentheses. What a view clips keeps the value that it has in `outside`.
#define TENSOR_LOADS(generics, parameters, element, outside) \
    static This Load<TENSOR_PARAMETERS UNWRAP generics>(UNWRAP parameters, TENSOR_ARGUMENT) { \
        RETURN_ASM(TENSOR_ACCESS; \
            result : $$This = OpCooperativeMatrixLoadTensorNV &(element) $(outside) $tensor Aligned 16 None) \
    } \
    static This Load<TENSOR_PARAMETERS, VIEW_PARAMETERS UNWRAP generics>(UNWRAP parameters, TENSOR_ARGUMENT, \
        VIEW_ARGUMENT) { \
        RETURN_ASM(TENSOR_ACCESS; result : $$This = \
            OpCooperativeMatrixLoadTensorNV &(element) $(outside) $tensor Aligned 16 TensorView $view) \
    }

#define TENSOR_STORES(generics, parameters, element) \
    void Store<TENSOR_PARAMETERS UNWRAP generics>(UNWRAP parameters, TENSOR_ARGUMENT) { \
        ASM(TENSOR_ACCESS; OpCooperativeMatrixStoreTensorNV &(element) $this $tensor Aligned 16 None) \
    } \
    void Store<TENSOR_PARAMETERS, VIEW_PARAMETERS UNWRAP generics>(UNWRAP parameters, TENSOR_ARGUMENT, \
        VIEW_ARGUMENT) { \
        ASM(TENSOR_ACCESS; OpCooperativeMatrixStoreTensorNV &(element) $this $tensor Aligned 16 TensorView $view) \
    }

#define LOAD_TENSOR_METHOD(generics, parameter, element) TENSOR_LOADS(generics, (parameter, uint at), element, This(0))
#define STORE_TENSOR_METHOD(generics, parameter, element) TENSOR_STORES(generics, (parameter, uint at), element)

#define LOAD_FUNCTION(generics, parameter, element) \
    MATRIX coopMatLoad<MATRIX_PARAMETERS, LAYOUT UNWRAP generics>(parameter, uint at, uint stride) { \
        return MATRIX.__load<layout>(element, stride); \
    }

#define ELEMENTWISE(name, floating, signedInteger, unsignedInteger) \
    This name(This other) { \
        if (IS_FLOAT(T)) { COOPERATIVE_RESULT(This, floating $this $other) } \
        else if (IS_SIGNED(T)) { COOPERATIVE_RESULT(This, signedInteger $this $other) } \
        else { COOPERATIVE_RESULT(This, unsignedInteger $this $other) } \
    }

// By the first of this invocation's elements that differs.
#define ORDERING(name, whenEqual) \
    bool name(This other) { \
        for (int i = 0; i < GetLength(); i++) { \
            if (this[i] != other[i]) return this[i] < other[i]; \
        } \
        return whenEqual; \
    }

#define ELEMENT_POINTER %Pointer = OpTypePointer Function $$T; %element : %Pointer = OpAccessChain &copy $index

#define MAP_ELEMENTS(Matrix, ...) \
    Matrix mapped = Matrix(0), rows = Matrix.__rows(), columns = Matrix.__columns(); \
    for (int i = 0; i < Matrix.GetLength(); i++) mapped[i] = map(uint(rows[i]), uint(columns[i]), __VA_ARGS__); \
    return mapped;

// Each element of the result combines a block of the source.
#define REDUCTION(name, height, width, block, ...) \
    CoopMat<T, S, height, width, use> name<__VA_ARGS__ F : IFunc<T, T, T>>(F combine) { \
        return __reduced<height, width>(block, combine); \
    }

namespace linalg {
    enum CoopMatMatrixUse { MatrixA, MatrixB, MatrixAccumulator }
    enum CoopMatMatrixLayout { RowMajor, ColumnMajor }

    [require(cooperative_matrix)] __intrinsic_type(spirv, 4456) struct CoopMat<MATRIX_PARAMETERS> : IArithmetic, IArray<T> {
        __init(T value) { this = __filled(value); }
        __init(int value) { this = __filled(__convert<T>(value)); }
        __init<U : __BuiltinArithmeticType>(CoopMat<U, S, M, N, use> other) { this = __converted(other); }

        [mutating] void clear() { this = This(0); }
        [mutating] void fill(T value) { this = __filled(value); }
        [mutating] void copyFrom<U : __BuiltinArithmeticType>(CoopMat<U, S, M, N, use> other) {
            this = __converted(other);
        }

        static This __filled(T value) { COOPERATIVE_RESULT(This, OpCompositeConstruct $value) }

        static This __converted<U : __BuiltinArithmeticType>(CoopMat<U, S, M, N, use> other) {
            if (T is U) { COOPERATIVE_RESULT(This, OpCopyObject $other) }
            else if (IS_FLOAT(U) && IS_FLOAT(T)) { COOPERATIVE_RESULT(This, OpFConvert $other) }
            else if (IS_FLOAT(U) && IS_SIGNED(T)) { COOPERATIVE_RESULT(This, OpConvertFToS $other) }
            else if (IS_FLOAT(U)) { COOPERATIVE_RESULT(This, OpConvertFToU $other) }
            else if (IS_FLOAT(T) && IS_SIGNED(U)) { COOPERATIVE_RESULT(This, OpConvertSToF $other) }
            else if (IS_FLOAT(T)) { COOPERATIVE_RESULT(This, OpConvertUToF $other) }
            else if (sizeof(T) == sizeof(U)) { COOPERATIVE_RESULT(This, OpBitcast $other) }
            else if (IS_SIGNED(U) || sizeof(T) < sizeof(U)) { COOPERATIVE_RESULT(This, OpSConvert $other) }
            else if (!IS_SIGNED(T)) { COOPERATIVE_RESULT(This, OpUConvert $other) }
            else {
                // `OpUConvert` cannot give a signed type.
                This widened = This(0);
                for (int i = 0; i < GetLength(); i++) widened[i] = __convert<T>(other[i]);
                return widened;
            }
        }

        CoopMat<T, S, M, N, other> convertUse<let other : CoopMatMatrixUse>() {
            typealias Converted = CoopMat<T, S, M, N, other>;
            COOPERATIVE_RESULT(Converted, OpCooperativeMatrixConvertNV $this)
        }

        CoopMat<T, S, N, M, CoopMatMatrixUse.MatrixB> Transpose() {
            typealias Transposed = CoopMat<T, S, N, M, CoopMatMatrixUse.MatrixB>;
            COOPERATIVE_RESULT(Transposed, OpCooperativeMatrixTransposeNV $this)
        }

        static int GetRowCount() { return M; }
        static int GetColumnCount() { return N; }

        // How many elements this invocation holds.
        static int GetLength() { return int(__length()); }
        static uint __length() { COOPERATIVE_RESULT(uint, OpCooperativeMatrixLengthKHR $$This) }
        int getCount() { return GetLength(); }

        __subscript(int index) -> T {
            get {
                This copy = this;
                RETURN_ASM(ELEMENT_POINTER; result : $$T = OpLoad %element)
            }
            [mutating] set {
                This copy = this;
                ASM(ELEMENT_POINTER; OpStore %element $newValue)
                this = copy;
            }
        }

        ELEMENTWISE(add, OpFAdd, OpIAdd, OpIAdd)
        ELEMENTWISE(sub, OpFSub, OpISub, OpISub)
        ELEMENTWISE(mul, OpFMul, OpIMul, OpIMul)
        ELEMENTWISE(div, OpFDiv, OpSDiv, OpUDiv)

        This mod(This other) {
            This remainders = this;
            for (int i = 0; i < GetLength(); i++) remainders[i] = this[i] % other[i];
            return remainders;
        }

        This neg() {
            if (IS_FLOAT(T)) { COOPERATIVE_RESULT(This, OpFNegate $this) }
            else { COOPERATIVE_RESULT(This, OpSNegate $this) }
        }

        This operator*(T factor) { COOPERATIVE_RESULT(This, OpMatrixTimesScalar $this $factor) }

        ORDERING(lessThan, false)
        ORDERING(lessThanOrEquals, true)
        bool equals(This other) { return lessThanOrEquals(other) && other.lessThanOrEquals(this); }

        // Only the device knows which elements an invocation holds. Loading 0, 1, 2.. with a stride of zero shows it:
        // by rows each element becomes its column, and by columns its row.
        static This __coordinates<LAYOUT>() {
            static groupshared T numbers[M + N];
            for (int i = 0; i < M + N; i++) numbers[i] = __convert<T>(i);
            GroupMemoryBarrierWithWaveSync();
            return __load<layout>(numbers[0], 0);
        }

        static This __rows() { return __coordinates<CoopMatMatrixLayout.ColumnMajor>(); }
        static This __columns() { return __coordinates<CoopMatMatrixLayout.RowMajor>(); }

        This MapElement<F : IFunc<T, uint, uint, T>>(F map) { MAP_ELEMENTS(This, this[i]) }

        REDUCTION(ReduceRow, M, width, uint2(1, N), let width : int,)
        REDUCTION(ReduceColumn, height, N, uint2(M, 1), let height : int,)
        REDUCTION(ReduceRowAndColumn, height, width, uint2(M, N), let height : int, let width : int,)
        REDUCTION(Reduce2x2, M / 2, N / 2, uint2(2, 2), )

        // Every element is broadcast in turn, so this needs no vendor's extension,
        // but takes M * N steps for each result.
        CoopMat<T, S, height, width, use> __reduced<let height : int, let width : int, F : IFunc<T, T, T>>(
            uint2 block, F combine) {
            static_assert(S == MemoryScope.Subgroup, "only a matrix of subgroup scope can be reduced");
            typealias Reduced = CoopMat<T, S, height, width, use>;
            Reduced reduced = Reduced(0), ownRows = Reduced.__rows(), ownColumns = Reduced.__columns();
            This rows = __rows(), columns = __columns();
            for (int own = 0; own < Reduced.GetLength(); own++) {
                uint2 wanted = min(uint2(uint(ownRows[own]), uint(ownColumns[own])), uint2(M, N) / block - 1);
                Optional<T> total = none;
                for (int i = 0; i < GetLength(); i++) {
                    for (uint lane = 0; lane < WaveGetLaneCount(); lane++) {
                        T value = WaveReadLaneAt(this[i], lane);
                        uint2 at = WaveReadLaneAt(uint2(uint(rows[i]), uint(columns[i])), lane);
                        if (all(at / block == wanted)) total = total.hasValue ? combine(total.value, value) : value;
                    }
                }
                reduced[own] = total.value;
            }
            return reduced;
        }

        // The stride is in elements of the memory.
        static This __load<LAYOUT, E>(__constref E first, uint stride) {
            HOLDS_NUMBERS(E)
            COOPERATIVE_RESULT(This, OpCooperativeMatrixLoadKHR &first $(int(layout)) $stride Aligned 16)
        }

        void __store<LAYOUT, E>(__ref E first, uint stride) {
            HOLDS_NUMBERS(E)
            ASM(COOPERATIVE; OpCooperativeMatrixStoreKHR &first $this $(int(layout)) $stride Aligned 16)
        }

        EACH_MEMORY(LOAD_METHOD)
        EACH_WRITABLE_MEMORY(STORE_METHOD)
        EACH_MEMORY(LOAD_TENSOR_METHOD)
        EACH_WRITABLE_MEMORY(STORE_TENSOR_METHOD)
        TENSOR_LOADS((, E), (Ptr<E> memory, This outside), *memory, outside)
        TENSOR_STORES((, E), (Ptr<E> memory), *memory)

        static This Load<LAYOUT, E>(SHARED_POINTER(E) first, uint stride) { return __load<layout>(*first, stride); }
        void Store<LAYOUT, E>(SHARED_POINTER(E) first, uint stride) { __store<layout>(*first, stride); }

        static This LoadCoherent<LAYOUT>(Ptr<T> memory, uint at, uint stride, constexpr MemoryScope scope) {
            COOPERATIVE_RESULT(This, OpCooperativeMatrixLoadKHR $(memory + at) $(int(layout)) $stride
                               Aligned|MakePointerVisible|NonPrivatePointer 16 $(uint(scope)))
        }

        void StoreCoherent<LAYOUT>(Ptr<T> memory, uint at, uint stride, constexpr MemoryScope scope) {
            ASM(COOPERATIVE; OpCooperativeMatrixStoreKHR $(memory + at) $this $(int(layout)) $stride
                Aligned|MakePointerAvailable|NonPrivatePointer 16 $(uint(scope)))
        }
    }

    EACH_MEMORY(LOAD_FUNCTION)

    MATRIX coopMatLoadCoherent<MATRIX_PARAMETERS, LAYOUT>(Ptr<T> memory, uint at, uint stride,
        constexpr MemoryScope scope) {
        return MATRIX.LoadCoherent<layout>(memory, at, stride, scope);
    }

    CoopMat<T, S, M, N, CoopMatMatrixUse.MatrixAccumulator> coopMatMulAdd<
        T : __BuiltinArithmeticType, let saturates : bool, A : __BuiltinArithmeticType, B : __BuiltinArithmeticType,
        C : __BuiltinArithmeticType, let S : MemoryScope, let M : int, let K : int, let N : int>(
        CoopMat<A, S, M, K, CoopMatMatrixUse.MatrixA> a, CoopMat<B, S, K, N, CoopMatMatrixUse.MatrixB> b,
        CoopMat<C, S, M, N, CoopMatMatrixUse.MatrixAccumulator> c) {
        typealias Sum = CoopMat<T, S, M, N, CoopMatMatrixUse.MatrixAccumulator>;
#define IF_SIGNED(Type, bit) (IS_SIGNED(Type) && !IS_FLOAT(Type) ? bit : 0)
        int flags = IF_SIGNED(A, 1) | IF_SIGNED(B, 2) | IF_SIGNED(C, 4) | IF_SIGNED(T, 8) | (saturates ? 16 : 0);
        COOPERATIVE_RESULT(Sum, OpCooperativeMatrixMulAddKHR $a $b $c !flags)
    }
}

#define SAME_MATRICES(...) \
    extension<T : __BuiltinArithmeticType, let S : MemoryScope, let M : int, let N : int, \
        let use : linalg.CoopMatMatrixUse> \
        Tuple<__VA_ARGS__>

SAME_MATRICES(linalg.MATRIX, linalg.MATRIX) {
    linalg.MATRIX MapElement<F : IFunc<T, uint, uint, T, T>>(F map) {
        typealias Matrix = linalg.MATRIX;
        MAP_ELEMENTS(Matrix, this._0[i], this._1[i])
    }
}

SAME_MATRICES(linalg.MATRIX, linalg.MATRIX, linalg.MATRIX) {
    linalg.MATRIX MapElement<F : IFunc<T, uint, uint, T, T, T>>(F map) {
        typealias Matrix = linalg.MATRIX;
        MAP_ELEMENTS(Matrix, this._0[i], this._1[i], this._2[i])
    }
}
