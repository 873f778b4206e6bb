// Filtered reads. This file is included twice: with IS_COMBINED 0 the methods take a sampler, and with 1 they do not.

#if IS_COMBINED
#define SAMPLER
#define COMPARER
#define COMBINE
#define BOTH $this
#else
#define SAMPLER SamplerState s,
#define COMPARER SamplerComparisonState s,
#define COMBINE %both : __sampledImageType(this) = OpSampledImage $this $s;
#define BOTH %both
#endif

#define AT COORDINATE(float) at
#define GRADIENTS vector<float, Shape.dimensions> dx, vector<float, Shape.dimensions> dy
#define CONSTANT_OFFSET constexpr OFFSET offset
#define STATUS out uint status

#define SAMPLE(Lod, ...) { RETURN_ASM(COMBINE TEXEL(T, Sample##Lod, BOTH $at __VA_ARGS__)) }
#define SPARSE_SAMPLE(Lod, ...) { RETURN_ASM(COMBINE SPARSE_TEXEL(T, Sample##Lod, BOTH $at __VA_ARGS__)) }
#define CAN_COMPARE \
    static_assert(IS_FLOAT(T) && !(Shape is __Shape3D), "a comparison needs a texture of floats that is not 3D");
#define COMPARE(Lod, ...) { \
        CAN_COMPARE \
        RETURN_ASM(COMBINE result : $$float = OpImageSampleDref##Lod BOTH $at $reference __VA_ARGS__) \
    }
#define SPARSE_COMPARE(Lod, ...) { \
        CAN_COMPARE \
        RETURN_ASM(COMBINE SPARSE($$float, SampleDref##Lod, BOTH $at $reference __VA_ARGS__); \
                   result : $$float = OpCompositeExtract %pair 1) \
    }

#define LEVEL_OF_DETAIL(name, member, ...) \
    float name(__VA_ARGS__ vector<float, Shape.dimensions> at) { \
        RETURN_ASM(COMBINE %levels : $$float2 = OpImageQueryLod BOTH $at; \
                   result : $$float = OpCompositeExtract %levels member) \
    }

SAMPLED(Shape, isArray, 0, IS_COMBINED, Shape : __ITextureShape, let isArray : int,) {
    [__hlslOnly] T Sample(SAMPLER AT) SAMPLE(ImplicitLod)
    [__slangOnly] T Sample(SAMPLER AT) {
        static_assert(IS_FLOAT(T), "a texture of integers cannot be filtered");
        SAMPLE(ImplicitLod)
    }

    T SampleBias(SAMPLER AT, float bias) SAMPLE(ImplicitLod, Bias $bias)
    T SampleLevel(SAMPLER AT, float level) SAMPLE(ExplicitLod, Lod $level)
    [__slangOnly] T SampleLevelZero(SAMPLER AT) SAMPLE(ExplicitLod, Lod $(0.0))
    T SampleGrad(SAMPLER AT, GRADIENTS) SAMPLE(ExplicitLod, Grad $dx $dy)
    float SampleCmp(COMPARER AT, float reference) COMPARE(ImplicitLod)
    float SampleCmpBias(COMPARER AT, float reference, float bias) COMPARE(ImplicitLod, Bias $bias)
    float SampleCmpLevel(COMPARER AT, float reference, float level) COMPARE(ExplicitLod, Lod $level)
    float SampleCmpLevelZero(COMPARER AT, float reference) COMPARE(ExplicitLod, Lod $(0.0))
    float SampleCmpGrad(COMPARER AT, float reference, GRADIENTS) COMPARE(ExplicitLod, Grad $dx $dy)

    LEVEL_OF_DETAIL(CalculateLevelOfDetail, 0, SAMPLER)
    LEVEL_OF_DETAIL(CalculateLevelOfDetailUnclamped, 1, SAMPLER)
#if !IS_COMBINED
    LEVEL_OF_DETAIL(CalculateLevelOfDetail, 0, COMPARER)
    LEVEL_OF_DETAIL(CalculateLevelOfDetailUnclamped, 1, COMPARER)
#endif
}

// The overloads of one method that add a lowest level and a status, and those that add only a status. `parameters` and
// `operands` are in parentheses.
#define CLAMPED(Result, name, parameters, BODY, Lod, mask, operands) \
    Result name(UNWRAP parameters, float lowest) BODY(Lod, mask MinLod UNWRAP operands $lowest) \
    Result name(UNWRAP parameters, float lowest, STATUS) SPARSE_##BODY(Lod, mask MinLod UNWRAP operands $lowest)

#define OFFSET_CLAMPED(Result, name, parameters, BODY, Lod, mask, operands) \
    Result name(UNWRAP parameters, CONSTANT_OFFSET) BODY(Lod, mask ConstOffset UNWRAP operands $offset) \
    CLAMPED(Result, name, (UNWRAP parameters, CONSTANT_OFFSET), BODY, Lod, mask ConstOffset|, (UNWRAP operands $offset))

#define AT_LEVEL(Result, name, parameters, BODY, level) \
    Result name(UNWRAP parameters, STATUS) SPARSE_##BODY(ExplicitLod, Lod level)

#define OFFSET_AT_LEVEL(Result, name, parameters, BODY, level) \
    Result name(UNWRAP parameters, CONSTANT_OFFSET) BODY(ExplicitLod, Lod|ConstOffset level $offset) \
    Result name(UNWRAP parameters, CONSTANT_OFFSET, STATUS) SPARSE_##BODY(ExplicitLod, Lod|ConstOffset level $offset)

#define LONGER_OVERLOADS(WITH_CLAMP, WITH_LEVEL) \
    WITH_CLAMP(T, Sample, (SAMPLER AT), SAMPLE, ImplicitLod, , ()) \
    WITH_CLAMP(T, SampleBias, (SAMPLER AT, float bias), SAMPLE, ImplicitLod, Bias|, ($bias)) \
    WITH_CLAMP(T, SampleGrad, (SAMPLER AT, GRADIENTS), SAMPLE, ExplicitLod, Grad|, ($dx $dy)) \
    WITH_LEVEL(T, SampleLevel, (SAMPLER AT, float level), SAMPLE, $level) \
    WITH_LEVEL(T, SampleLevelZero, (SAMPLER AT), SAMPLE, $(0.0)) \
    WITH_CLAMP(float, SampleCmp, (COMPARER AT, float reference), COMPARE, ImplicitLod, , ()) \
    WITH_CLAMP(float, SampleCmpBias, (COMPARER AT, float reference, float bias), COMPARE, ImplicitLod, Bias|, ($bias)) \
    WITH_CLAMP(float, SampleCmpGrad, (COMPARER AT, float reference, GRADIENTS), COMPARE, ExplicitLod, Grad|, \
        ($dx $dy)) \
    WITH_LEVEL(float, SampleCmpLevel, (COMPARER AT, float reference, float level), COMPARE, $level) \
    WITH_LEVEL(float, SampleCmpLevelZero, (COMPARER AT, float reference), COMPARE, $(0.0))

SAMPLED(Shape, isArray, 0, IS_COMBINED, Shape : __IGridShape, let isArray : int,) {
    LONGER_OVERLOADS(OFFSET_CLAMPED, OFFSET_AT_LEVEL)
}

// Gathers. A constant `Offset` is emitted as `ConstOffset`.
#define GATHERED vector<__ElementOf<T>, 4>
#define GATHER(READ_TEXEL, instruction, ...) { \
        typealias Four = GATHERED; \
        RETURN_ASM(COMBINE READ_TEXEL(Four, instruction, BOTH $at __VA_ARGS__)) \
    }

#define CUBE_GATHERS(name, parameters, instruction, operand) \
    GATHERED name(UNWRAP parameters) GATHER(TEXEL, instruction, operand) \
    GATHERED name(UNWRAP parameters, STATUS) GATHER(SPARSE_TEXEL, instruction, operand)

#define FOUR_OFFSETS int2 first, int2 second, int2 third, int2 fourth
#define AT_FOUR_OFFSETS(...) \
    { int2 offsets[4] = { first, second, third, fourth }; GATHER(__VA_ARGS__ ConstOffsets $offsets) }

#define PLANE_GATHERS(name, parameters, instruction, operand) \
    GATHERED name(UNWRAP parameters) GATHER(TEXEL, instruction, operand) \
    GATHERED name(UNWRAP parameters, int2 offset) GATHER(TEXEL, instruction, operand Offset $offset) \
    GATHERED name(UNWRAP parameters, int2 offset, STATUS) GATHER(SPARSE_TEXEL, instruction, operand Offset $offset) \
    GATHERED name(UNWRAP parameters, FOUR_OFFSETS) AT_FOUR_OFFSETS(TEXEL, instruction, operand) \
    GATHERED name(UNWRAP parameters, FOUR_OFFSETS, STATUS) AT_FOUR_OFFSETS(SPARSE_TEXEL, instruction, operand)

#define OTHER_CHANNEL(name) \
    float4 name<each Argument>(expand each Argument arguments) { \
        static_assert(countof(Argument) < 0, "Vulkan compares only the red channel"); \
        return 0; \
    }

#define ALL_GATHERS(OVERLOADS) \
    OTHER_CHANNEL(GatherCmpGreen) OTHER_CHANNEL(GatherCmpBlue) OTHER_CHANNEL(GatherCmpAlpha) \
    OVERLOADS(Gather, (SAMPLER AT), Gather, $(0)) \
    OVERLOADS(GatherRed, (SAMPLER AT), Gather, $(0)) \
    OVERLOADS(GatherGreen, (SAMPLER AT), Gather, $(1)) \
    OVERLOADS(GatherBlue, (SAMPLER AT), Gather, $(2)) \
    OVERLOADS(GatherAlpha, (SAMPLER AT), Gather, $(3)) \
    OVERLOADS(GatherCmp, (COMPARER AT, float reference), DrefGather, $reference) \
    OVERLOADS(GatherCmpRed, (COMPARER AT, float reference), DrefGather, $reference)

#define Shape __Shape2D
SAMPLED(Shape, isArray, 0, IS_COMBINED, let isArray : int,) {
    ALL_GATHERS(PLANE_GATHERS)
}
#undef Shape

#define Shape __ShapeCube
SAMPLED(Shape, isArray, 0, IS_COMBINED, let isArray : int,) {
    LONGER_OVERLOADS(CLAMPED, AT_LEVEL)
    ALL_GATHERS(CUBE_GATHERS)
}
#undef Shape

#undef SAMPLER
#undef COMPARER
#undef COMBINE
#undef BOTH
