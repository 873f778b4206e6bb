// Sizes, levels and samples of textures.

#define SIZE vector<uint, Shape.planeDimensions + isArray>

EVERY_TEXTURE {
    SIZE __size(uint level) {
        typealias Size = SIZE;
        if (access == READ && isMS == 0 && Shape is __ITextureShape) {
            RETURN_ASM(IMAGE; result : $$Size = OpImageQuerySizeLod %image $level)
        } else {
            RETURN_ASM(IMAGE; result : $$Size = OpImageQuerySize %image)
        }
    }

    uint __levels() {
        if (access == READ && isMS == 0) { RETURN_ASM(IMAGE; result : $$uint = OpImageQueryLevels %image) }
        else return 1;
    }

    uint __samples() { RETURN_ASM(IMAGE; result : $$uint = OpImageQuerySamples %image) }
}

// Each result has a type of its own, since programs mix `uint`, `int` and `float`.
#define TYPES_1 X : __Arithmetic
#define TYPES_2 TYPES_1, Y : __Arithmetic
#define TYPES_3 TYPES_2, Z : __Arithmetic
#define RESULTS_1 out X x
#define RESULTS_2 RESULTS_1, out Y y
#define RESULTS_3 RESULTS_2, out Z z
#define SET_1(level) let size = __size(level); x = __convert<X>(size[0]);
#define SET_2(level) SET_1(level) y = __convert<Y>(size[1]);
#define SET_3(level) SET_2(level) z = __convert<Z>(size[2]);

#define ANY_ACCESS(Shape, isArray, isMS) \
    extension<T : ITexelElement, let sampleCount : int, let access : int, let isShadow : int, let isCombined : int, \
              let format : int> _Texture<T, Shape, isArray, isMS, sampleCount, access, isShadow, isCombined, format>

#define DIMENSIONS(Shape, isArray, count) \
    ANY_ACCESS(Shape, isArray, 0) { \
        void GetDimensions<TYPES_##count>(RESULTS_##count) { SET_##count(0) } \
        void GetDimensions<TYPES_##count, N : __Arithmetic>(uint level, RESULTS_##count, out N levels) { \
            SET_##count(level) \
            levels = __convert<N>(__levels()); \
        } \
    }

DIMENSIONS(__Shape1D, 0, 1)
DIMENSIONS(__Shape1D, 1, 2)
DIMENSIONS(__Shape2D, 0, 2)
DIMENSIONS(__Shape2D, 1, 3)
DIMENSIONS(__Shape3D, 0, 3)
DIMENSIONS(__ShapeCube, 0, 2)
DIMENSIONS(__ShapeCube, 1, 3)

ANY_ACCESS(__ShapeBuffer, 0, 0) {
    void GetDimensions<TYPES_1>(RESULTS_1) { SET_1(0) }
}

#define MULTISAMPLED_DIMENSIONS(isArray, count) \
    ANY_ACCESS(__Shape2D, isArray, 1) { \
        void GetDimensions<TYPES_##count, N : __Arithmetic>(RESULTS_##count, out N samples) { \
            SET_##count(0) \
            samples = __convert<N>(__samples()); \
        } \
        float2 GetSamplePosition(int index) { return __standardSamplePosition(__samples(), uint(index)); } \
    }

MULTISAMPLED_DIMENSIONS(0, 2)
MULTISAMPLED_DIMENSIONS(1, 3)

// Vulkan cannot ask an image where its samples are, so this gives the standard pattern. A word holds one coordinate of
// eight samples, the first lowest, in sixteenths of a pixel from its corner.
float2 __standardSamplePosition(uint count, uint index) {
    uint2 pattern = uint2(8);
    if (count == 2) pattern = uint2(0x4c, 0x4c);
    if (count == 4) pattern = uint2(0xa2e6, 0xea62);
    if (count == 8) pattern = uint2(0xfb135d79u, 0x1f7d39b5u);
    if (count == 16) pattern = index < 8 ? uint2(0xbda3c579u, 0x3bd67a59u) : uint2(0x1ef02486u, 0x0f48c21eu);
    return index < count ? float2(pattern >> (index % 8 * 4) & 15u) / 16.0 - 0.5 : float2(0);
}

// Which groups of texels a filtered read would touch, by SPV_NV_shader_image_footprint.
struct __TextureFootprint<let N : int> {
    bool isSingleLevel;
    vector<uint, N> anchor;
    vector<uint, N> offset;
    uint2 mask;
    uint lod;
    uint granularity;

    typealias Granularity = uint;
}

[__slangOnly] typealias TextureFootprint<let N : int> = __TextureFootprint<N>;
[__slangOnly] typealias TextureFootprint2D = __TextureFootprint<2>;
[__slangOnly] typealias TextureFootprint3D = __TextureFootprint<3>;

#define FOOTPRINT(name, isCoarse, parameters, ...) \
    __TextureFootprint<Shape.dimensions> name(uint granularity, SamplerState s, POSITION at UNWRAP parameters) { \
        typealias Footprint = __TextureFootprint<Shape.dimensions>; \
        RETURN_ASM(OpExtension "SPV_NV_shader_image_footprint"; OpCapability ImageFootprintNV; \
                   %both : __sampledImageType(this) = OpSampledImage $this $s; \
                   result : $$Footprint = OpImageSampleFootprintNV %both $at $granularity $(isCoarse) __VA_ARGS__) \
    }

#define FOOTPRINTS(name, isCoarse) \
    FOOTPRINT(name, isCoarse, ()) \
    FOOTPRINT(name##Clamp, isCoarse, (, float lowest), MinLod $lowest) \
    FOOTPRINT(name##Level, isCoarse, (, float level), Lod $level) \
    FOOTPRINT(name##Bias, isCoarse, (, float bias), Bias $bias) \
    FOOTPRINT(name##BiasClamp, isCoarse, (, float bias, float lowest), Bias|MinLod $bias $lowest) \
    FOOTPRINT(name##Grad, isCoarse, (, POSITION dx, POSITION dy), Grad $dx $dy) \
    FOOTPRINT(name##GradClamp, isCoarse, (, POSITION dx, POSITION dy, float lowest), Grad|MinLod $dx $dy $lowest)

#define POSITION vector<float, Shape.dimensions>

SAMPLED(Shape, 0, 0, 0, Shape : __IGridShape,) {
    FOOTPRINTS(queryFootprintCoarse, true)
    FOOTPRINTS(queryFootprintFine, false)
}
