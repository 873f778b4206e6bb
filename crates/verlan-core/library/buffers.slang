// Constant and structured buffers. The numbers of `buffer` are the IR's `BufferKind` and `Access`.

interface IBufferDataLayout {}

// Whatever the command line and the kind of buffer imply.
__intrinsic_type(layout, 99) struct DefaultDataLayout : IBufferDataLayout {}
__intrinsic_type(layout, 99) struct DefaultPushConstantDataLayout : IBufferDataLayout {}
__intrinsic_type(layout, 0) struct Std140DataLayout : IBufferDataLayout {}
__intrinsic_type(layout, 1) struct Std430DataLayout : IBufferDataLayout {}
__intrinsic_type(layout, 6) struct ScalarDataLayout : IBufferDataLayout {}
__intrinsic_type(layout, 7) struct CDataLayout : IBufferDataLayout {}

#define BUFFER(Name, kind, access) \
    __intrinsic_type(buffer, kind, access) struct Name<T, L : IBufferDataLayout = DefaultDataLayout> {}

BUFFER(ConstantBuffer, 0, 0)
__intrinsic_type(buffer, 1, 0) struct TextureBuffer<T> {}
[__slangOnly] BUFFER(GLSLShaderStorageBuffer, 1, 1)
[__slangOnly] __intrinsic_type(buffer, 2, 0) struct ParameterBlock<T> {}
BUFFER(StructuredBuffer, 3, 0)
BUFFER(RWStructuredBuffer, 3, 1)
BUFFER(RasterizerOrderedStructuredBuffer, 3, 3)
BUFFER(AppendStructuredBuffer, 4, 1)
BUFFER(ConsumeStructuredBuffer, 5, 1)

[__returnsRef] __intrinsic_op(bufferElement) T __bufferElement<T, B>(B buffer, uint index);
[__returnsRef] __intrinsic_op(bufferCounter) int __bufferCounter<B>(B buffer);
__intrinsic_op(bufferLength) uint __bufferLength<B>(B buffer);
__intrinsic_op(bufferStride) uint __bufferStride<B>(B buffer);

// The index that a counter gives: its old value on the way up, and its new one on the way down.
uint __countUp<B>(B buffer) { return uint(__atomicAdd(__bufferCounter(buffer), 1)); }
uint __countDown<B>(B buffer) { return uint(__atomicAdd(__bufferCounter(buffer), -1) - 1); }

#define STRUCTURED_DIMENSIONS \
    void GetDimensions<Count : __Arithmetic, Stride : __Arithmetic>(out Count count, out Stride stride) { \
        count = __convert<Count>(__bufferLength(this)); \
        stride = __convert<Stride>(__bufferStride(this)); \
    }

#define STRUCTURED_READS \
    STRUCTURED_DIMENSIONS \
    int getCount() { return int(__bufferLength(this)); } \
    T Load(int index) { return this[index]; }

#define STRUCTURED_WRITES \
    __subscript(int index) -> T { [nonmutating] __intrinsic_op(bufferElement) ref; } \
    [__slangOnly] __subscript<I : __BuiltinInt64Type>(I index) -> T { \
        [nonmutating] __intrinsic_op(bufferElement) ref; \
    } \
    uint IncrementCounter() { return __countUp(this); } \
    uint DecrementCounter() { return __countDown(this); }

extension<T, L : IBufferDataLayout> StructuredBuffer<T, L> : IArray<T> {
    STRUCTURED_READS
    __subscript(int index) -> T { __intrinsic_op(bufferElement) get; }
    [__slangOnly] __subscript<I : __BuiltinInt64Type>(I index) -> T { __intrinsic_op(bufferElement) get; }
}

extension<T, L : IBufferDataLayout> RWStructuredBuffer<T, L> : IRWArray<T> {
    STRUCTURED_READS
    STRUCTURED_WRITES
}

extension<T, L : IBufferDataLayout> RasterizerOrderedStructuredBuffer<T, L> : IRWArray<T> {
    STRUCTURED_READS
    STRUCTURED_WRITES
}

extension<T, L : IBufferDataLayout> AppendStructuredBuffer<T, L> {
    STRUCTURED_DIMENSIONS
    void Append(T value) { __bufferElement<T>(this, __countUp(this)) = value; }
}

extension<T, L : IBufferDataLayout> ConsumeStructuredBuffer<T, L> {
    STRUCTURED_DIMENSIONS
    T Consume() { return __bufferElement<T>(this, __countDown(this)); }
}
