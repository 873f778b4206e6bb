// The one texture type, its shapes, and the names by which programs know it.

// `dimensions` counts the coordinates of one layer, and `planeDimensions` those of its size.
interface __IImageShape {
    static const int dimensions;
    static const int planeDimensions;
}

// What a sampler can read.
interface __ITextureShape : __IImageShape {}
// What also has integer coordinates and offsets: all but cubes.
interface __IGridShape : __ITextureShape {}

#define SHAPE(Name, number, Interface, coordinates, plane) \
    __intrinsic_type(shape, number) struct Name : Interface { \
        static const int dimensions = coordinates; \
        static const int planeDimensions = plane; \
    }

SHAPE(__Shape1D, 0, __IGridShape, 1, 1)
SHAPE(__Shape2D, 1, __IGridShape, 2, 2)
SHAPE(__Shape3D, 2, __IGridShape, 3, 3)
SHAPE(__ShapeCube, 3, __ITextureShape, 3, 2)
SHAPE(__ShapeBuffer, 4, __IImageShape, 1, 1)
SHAPE(__ShapeSubpass, 5, __IImageShape, 2, 2)

__intrinsic_type(texture)
struct _Texture<T : ITexelElement, Shape : __IImageShape, let isArray : int, let isMS : int, let sampleCount : int,
                let access : int, let isShadow : int, let isCombined : int, let format : int> {}

__intrinsic_type(sampler, 0) struct SamplerState {}
__intrinsic_type(sampler, 1) struct SamplerComparisonState {}
[__hlslOnly] typealias sampler = SamplerState;

// The values of `access`.
#define READ 0
#define READ_WRITE 1
#define WRITE 2
#define ORDERED 3

#define TEXTURE(Name, Shape, isArray, isMS, access, isCombined) \
    typealias Name<T : ITexelElement = float4, let sampleCount : int = 0, let format : int = 0> = \
        _Texture<T, Shape, isArray, isMS, sampleCount, access, 0, isCombined, format>;

#define GRID_TEXTURES(Prefix, access, isCombined) \
    TEXTURE(Prefix##1D, __Shape1D, 0, 0, access, isCombined) \
    TEXTURE(Prefix##1DArray, __Shape1D, 1, 0, access, isCombined) \
    TEXTURE(Prefix##2D, __Shape2D, 0, 0, access, isCombined) \
    TEXTURE(Prefix##2DArray, __Shape2D, 1, 0, access, isCombined) \
    TEXTURE(Prefix##2DMS, __Shape2D, 0, 1, access, isCombined) \
    TEXTURE(Prefix##2DMSArray, __Shape2D, 1, 1, access, isCombined) \
    TEXTURE(Prefix##3D, __Shape3D, 0, 0, access, isCombined)

#define CUBE_TEXTURES(Name, isCombined) \
    TEXTURE(Name, __ShapeCube, 0, 0, READ, isCombined) \
    TEXTURE(Name##Array, __ShapeCube, 1, 0, READ, isCombined)

GRID_TEXTURES(Texture, READ, 0)
GRID_TEXTURES(RWTexture, READ_WRITE, 0)
GRID_TEXTURES(WTexture, WRITE, 0)
GRID_TEXTURES(RasterizerOrderedTexture, ORDERED, 0)
GRID_TEXTURES(Sampler, READ, 1)
CUBE_TEXTURES(TextureCube, 0)
CUBE_TEXTURES(SamplerCube, 1)

namespace vk {
    GRID_TEXTURES(SampledTexture, READ, 1)
    CUBE_TEXTURES(SampledTextureCUBE, 1)
}

#define DEPTH_TEXTURES(Suffix, Shape, isArray, isMS) \
    [__slangOnly] typealias DepthTexture##Suffix<let sampleCount : int = 0, let format : int = 0> = \
        _Texture<float, Shape, isArray, isMS, sampleCount, READ, 1, 0, format>; \
    [__slangOnly] typealias Sampler##Suffix##Shadow<let format : int = 0> = \
        _Texture<float, Shape, isArray, isMS, 0, READ, 1, 1, format>;

DEPTH_TEXTURES(1D, __Shape1D, 0, 0)
DEPTH_TEXTURES(1DArray, __Shape1D, 1, 0)
DEPTH_TEXTURES(2D, __Shape2D, 0, 0)
DEPTH_TEXTURES(2DArray, __Shape2D, 1, 0)
DEPTH_TEXTURES(2DMS, __Shape2D, 0, 1)
DEPTH_TEXTURES(2DMSArray, __Shape2D, 1, 1)
DEPTH_TEXTURES(3D, __Shape3D, 0, 0)
DEPTH_TEXTURES(Cube, __ShapeCube, 0, 0)
DEPTH_TEXTURES(CubeArray, __ShapeCube, 1, 0)

#define TEXEL_BUFFER(Name, access) \
    typealias Name<T : ITexelElement = float4, let format : int = 0> = \
        _Texture<T, __ShapeBuffer, 0, 0, 0, access, 0, 0, format>;

TEXEL_BUFFER(Buffer, READ)
TEXEL_BUFFER(RWBuffer, READ_WRITE)
TEXEL_BUFFER(RasterizerOrderedBuffer, ORDERED)

typealias SubpassInput<T : ITexelElement = float4> = _Texture<T, __ShapeSubpass, 0, 0, 0, READ, 0, 0, 0>;
typealias SubpassInputMS<T : ITexelElement = float4> = _Texture<T, __ShapeSubpass, 0, 1, 0, READ, 0, 0, 0>;

// The heads of extensions: of all textures, of those that are sampled or fetched from, and of those that are storage.
#define EVERY_TEXTURE \
    extension<T : ITexelElement, Shape : __IImageShape, let isArray : int, let isMS : int, let sampleCount : int, \
              let access : int, let isShadow : int, let isCombined : int, let format : int> \
        _Texture<T, Shape, isArray, isMS, sampleCount, access, isShadow, isCombined, format>

#define SAMPLED(Shape, isArray, isMS, isCombined, ...) \
    extension<T : ITexelElement, __VA_ARGS__ let sampleCount : int, let isShadow : int, let format : int> \
        _Texture<T, Shape, isArray, isMS, sampleCount, READ, isShadow, isCombined, format>

#define STORAGE(isMS, access) \
    extension<T : ITexelElement, Shape : __IImageShape, let isArray : int, let sampleCount : int, let format : int> \
        _Texture<T, Shape, isArray, isMS, sampleCount, access, 0, 0, format>

#define COORDINATE(Element) vector<Element, Shape.dimensions + isArray>
#define OFFSET vector<int, Shape.dimensions>

// The image of `this`, without its sampler if it has one.
#define IMAGE %image : __imageType(this) = OpImage $this

// The end of a block that runs an image instruction, and of one that runs its sparse form and sets `status`.
#define TEXEL(Result, instruction, ...) \
    %texel : __sampledType(T) = OpImage##instruction __VA_ARGS__; \
    __truncate $$Result result __sampledType(T) %texel

#define SPARSE_TEXEL(Result, instruction, ...) \
    SPARSE(__sampledType(T), instruction, __VA_ARGS__); \
    %texel : __sampledType(T) = OpCompositeExtract %pair 1; \
    __truncate $$Result result __sampledType(T) %texel

#define SPARSE(Type, instruction, ...) \
    %Pair = OpTypeStruct $$uint Type; \
    %pair : %Pair = OpImageSparse##instruction __VA_ARGS__; \
    %code : $$uint = OpCompositeExtract %pair 0; \
    OpStore &status %code

bool CheckAccessFullyMapped(uint status) { RETURN_ASM(result : $$bool = OpImageSparseTexelsResident $status) }
