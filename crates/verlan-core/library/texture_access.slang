// Reading and writing single texels.

#define MIP_COORDINATE vector<int, Shape.dimensions + isArray + 1>
#define SPLIT_LEVEL let at = __convert<COORDINATE(int)>(location); int level = location[Shape.dimensions + isArray];

SAMPLED(Shape, isArray, 0, isCombined, Shape : __IGridShape, let isArray : int, let isCombined : int,) {
    T __fetch(COORDINATE(int) at, int level) { RETURN_ASM(IMAGE; TEXEL(T, Fetch, %image $at Lod $level)) }

    T Load(MIP_COORDINATE location) { SPLIT_LEVEL return __fetch(at, level); }

    T Load(MIP_COORDINATE location, constexpr OFFSET offset) {
        SPLIT_LEVEL
        RETURN_ASM(IMAGE; TEXEL(T, Fetch, %image $at Lod|ConstOffset $level $offset))
    }

    T Load(MIP_COORDINATE location, constexpr OFFSET offset, out uint status) {
        SPLIT_LEVEL
        RETURN_ASM(IMAGE; SPARSE_TEXEL(T, Fetch, %image $at Lod|ConstOffset $level $offset))
    }

    __subscript(COORDINATE(uint) at) -> T { get { return __fetch(__convert<COORDINATE(int)>(at), 0); } }

    property mips : __TextureSlices<This, T, Shape.dimensions + isArray> { get { return { this }; } }
}

SAMPLED(__Shape2D, isArray, 1, isCombined, let isArray : int, let isCombined : int,) {
    T __fetch(vector<int, 2 + isArray> at, int index) { RETURN_ASM(IMAGE; TEXEL(T, Fetch, %image $at Sample $index)) }

    [__slangOnly] T Load(vector<int, 3 + isArray> location) {
        return __fetch(__convert<vector<int, 2 + isArray>>(location), location[2 + isArray]);
    }

    T Load(vector<int, 2 + isArray> at, int index) { return __fetch(at, index); }
    T Load(vector<int, 2 + isArray> at, int index, int2 offset) { return __fetch(__moved(at, offset), index); }

    T Load(vector<int, 2 + isArray> location, int index, int2 offset, out uint status) {
        let at = __moved(location, offset);
        RETURN_ASM(IMAGE; SPARSE_TEXEL(T, Fetch, %image $at Sample $index))
    }

    __subscript(vector<uint, 2 + isArray> at) -> T {
        get { return __fetch(__convert<vector<int, 2 + isArray>>(at), 0); }
    }
    __subscript(vector<uint, 2 + isArray> at, int index) -> T {
        get { return __fetch(__convert<vector<int, 2 + isArray>>(at), index); }
    }

    property sample : __TextureSlices<This, T, 2 + isArray> { get { return { this }; } }
}

vector<int, N> __moved<let N : int>(vector<int, N> at, int2 offset) {
    return at + __convert<vector<int, N>>(int4(offset, 0, 0));
}

// `texture.mips[level][at]` and `texture.sample[index][at]`.
struct __TextureSlices<Image, T, let N : int> {
    Image image;
    __subscript(int slice) -> __TextureSlice<Image, T, N> { get { return { image, slice }; } }
}

struct __TextureSlice<Image, T, let N : int> {
    Image image;
    int slice;
}

extension<T : ITexelElement, Shape : __IGridShape, let isArray : int, let isMS : int, let sampleCount : int,
          let isShadow : int, let isCombined : int, let format : int, let N : int>
    __TextureSlice<_Texture<T, Shape, isArray, isMS, sampleCount, READ, isShadow, isCombined, format>, T, N> {
    __subscript(vector<uint, N> at) -> T {
        get {
            let texture = image;
            let which = slice;
#define SLICE_TEXEL(operand) \
    RETURN_ASM(%image : __imageType(texture) = OpImage $texture; TEXEL(T, Fetch, %image $at operand $which))
            if (isMS == 1) { SLICE_TEXEL(Sample) } else { SLICE_TEXEL(Lod) }
        }
    }
}

extension<T : ITexelElement, let format : int> _Texture<T, __ShapeBuffer, 0, 0, 0, READ, 0, 0, format> {
    T Load(int at) { RETURN_ASM(TEXEL(T, Fetch, $this $at)) }
    T Load(int at, out uint status) { RETURN_ASM(SPARSE_TEXEL(T, Fetch, $this $at)) }
    __subscript(uint at) -> T { get { return Load(int(at)); } }
}

T __readTexel<T, Image, At>(Image image, At at) { RETURN_ASM(TEXEL(T, Read, $image $at)) }
T __readSample<T, Image, At>(Image image, At at, int index) { RETURN_ASM(TEXEL(T, Read, $image $at Sample $index)) }

#define WIDE_TEXEL __truncate __sampledType(T) %texel $$T $value
void __writeTexel<T, Image, At>(Image image, At at, T value) { ASM(WIDE_TEXEL; OpImageWrite $image $at %texel) }

void __writeSample<T, Image, At>(Image image, At at, int index, T value) {
    ASM(WIDE_TEXEL; OpImageWrite $image $at %texel Sample $index)
}

#define READ_WRITE_MEMBERS \
    T Load(COORDINATE(int) at) { return __readTexel<T>(this, at); } \
    T Load(COORDINATE(int) at, out uint status) { RETURN_ASM(SPARSE_TEXEL(T, Read, $this $at)) } \
    [__slangOnly] void Store(COORDINATE(uint) at, T value) { __writeTexel(this, at, value); } \
    __subscript(COORDINATE(uint) at) -> T { \
        get { return __readTexel<T>(this, at); } \
        [nonmutating] set { __writeTexel(this, at, newValue); } \
        [nonmutating] __intrinsic_op(texelPointer) ref; \
    }

STORAGE(0, READ_WRITE) { READ_WRITE_MEMBERS }
STORAGE(0, ORDERED) { READ_WRITE_MEMBERS }

STORAGE(0, WRITE) {
    void Store(COORDINATE(uint) at, T value) { __writeTexel(this, at, value); }
}

STORAGE(1, READ_WRITE) {
    T Load(COORDINATE(int) at, int index) { return __readSample<T>(this, at, index); }

    T Load(COORDINATE(int) at, int index, out uint status) {
        RETURN_ASM(SPARSE_TEXEL(T, Read, $this $at Sample $index))
    }

    __subscript(COORDINATE(uint) at) -> T {
        get { return __readSample<T>(this, at, 0); }
        [nonmutating] set { __writeSample(this, at, 0, newValue); }
    }

    __subscript(COORDINATE(uint) at, int index) -> T {
        get { return __readSample<T>(this, at, index); }
        [nonmutating] set { __writeSample(this, at, index, newValue); }
        [nonmutating] __intrinsic_op(texelPointer) ref;
    }

    property sample : __TextureSlices<This, T, Shape.dimensions + isArray> { get { return { this }; } }
}

extension<T : ITexelElement, let isArray : int, let sampleCount : int, let format : int, let N : int>
    __TextureSlice<_Texture<T, __Shape2D, isArray, 1, sampleCount, READ_WRITE, 0, 0, format>, T, N> {
    __subscript(vector<uint, N> at) -> T {
        get { return __readSample<T>(image, at, slice); }
        [nonmutating] set { __writeSample(image, at, slice, newValue); }
    }
}

extension<T : ITexelElement> _Texture<T, __ShapeSubpass, 0, 0, 0, READ, 0, 0, 0> {
    [require(fragment)] T SubpassLoad() { return __readTexel<T>(this, int2(0)); }
}

extension<T : ITexelElement> _Texture<T, __ShapeSubpass, 0, 1, 0, READ, 0, 0, 0> {
    [require(fragment)] T SubpassLoad(int index) { return __readSample<T>(this, int2(0), index); }
}
