// Names of the two languages that cannot be compiled. Using one is an error that says why.

#define UNAVAILABLE(Result, name, reason) \
    Result name<each Argument>(expand each Argument arguments) { \
        static_assert(__undefined<bool>(), "`" #name "` " reason); \
        return __undefined<Result>(); \
    }

__intrinsic_op(undefined) T __undefined<T>();

#define NOT_IN_VULKAN(Result, name) UNAVAILABLE(Result, name, "has no equivalent in Vulkan")
#define LEGACY_SAMPLE(name) [__hlslOnly] UNAVAILABLE(float4, name, "is Direct3D 9's; call a method of a texture, such as `Sample`")
#define LEGACY_SAMPLES(name) \
    LEGACY_SAMPLE(name) LEGACY_SAMPLE(name##bias) LEGACY_SAMPLE(name##grad) LEGACY_SAMPLE(name##lod) LEGACY_SAMPLE(name##proj)

[__hlslOnly] NOT_IN_VULKAN(int, abort)
NOT_IN_VULKAN(uint, GetRenderTargetSampleCount)
NOT_IN_VULKAN(float2, GetRenderTargetSamplePosition)

#define TESSELLATION_HELPER(name) UNAVAILABLE(int, name, "is not supported")
#define TESSELLATION_HELPERS(name) TESSELLATION_HELPER(name##Avg) TESSELLATION_HELPER(name##Min) TESSELLATION_HELPER(name##Max)

TESSELLATION_HELPER(ProcessIsolineTessFactors)
TESSELLATION_HELPERS(ProcessTriTessFactors)
TESSELLATION_HELPERS(ProcessQuadTessFactors)
TESSELLATION_HELPERS(Process2DQuadTessFactors)

LEGACY_SAMPLES(tex1D)
LEGACY_SAMPLES(tex2D)
LEGACY_SAMPLES(tex3D)
LEGACY_SAMPLES(texCUBE)

EVERY_TEXTURE {
    NOT_IN_VULKAN(float4, GatherCmpGreen)
    NOT_IN_VULKAN(float4, GatherCmpBlue)
    NOT_IN_VULKAN(float4, GatherCmpAlpha)
}
