// Resources that are chosen by a number.

enum DescriptorKind {
    Unknown, Texture, CombinedTextureSampler, Buffer, Sampler, AccelerationStructure, ConstantBuffer, StorageBuffer,
    UniformTexelBuffer, StorageTexelBuffer
}

enum DescriptorAccess { Unknown = -1, Read, ReadWrite, WriteOnly, RasterizerOrdered, Feedback }
enum BindlessDescriptorOptions { None, VkMutable }

[__slangOnly] enum DefaultVkBindlessBindings {
    Sampler, CombinedTextureSampler, SampledImage, StorageImage, UniformTexelBuffer, StorageTexelBuffer, UniformBuffer,
    StorageBuffer, Unknown
}

[__slangOnly] enum VkMutableBindlessBindings {
    Sampler, CombinedTextureSampler, SampledImage, StorageImage = 2, UniformTexelBuffer = 2, StorageTexelBuffer = 2,
    UniformBuffer = 2, StorageBuffer = 2, Unknown
}

interface IOpaqueDescriptor {
    static const DescriptorKind kind;
    static const DescriptorAccess descriptorAccess;
}

__intrinsic_op(heapResource) T __heapResource<T>(uint index);
// A texture's index in the low half, and a sampler's in the high.
__intrinsic_op(heapResource) T __heapPair<T>(uint64_t indices);
// If `isTyped`, from heaps with a binding for each type of descriptor; else from the heap that is not meant for `T`.
__intrinsic_op(heapResource) T __typedHeapResource<T>(bool isTyped, uint index);

// An entry of a heap has no type until it is converted to one.
struct __ResourceSlot { uint index; }
struct __SamplerSlot { uint index; }
struct __ResourceHeap { __subscript(uint index) -> __ResourceSlot { get { return { index }; } } }
struct __SamplerHeap { __subscript(uint index) -> __SamplerSlot { get { return { index }; } } }

[__slangOnly] typealias UntypedResourceHandle = __ResourceSlot;
[__slangOnly] typealias UntypedSamplerHandle = __SamplerSlot;

static const __ResourceHeap ResourceDescriptorHeap = {};
static const __SamplerHeap SamplerDescriptorHeap = {};

// A `uint2`, or with `spvBindlessTextureNV` a `uint64_t`.
__intrinsic_type(handle) struct DescriptorHandle<T : IOpaqueDescriptor> {
    property __bits : uint2 { get { return __bitcast<uint2>(this); } }
}

extension<T : IOpaqueDescriptor> DescriptorHandle<T> : IComparable {
    __init(uint2 bits) { this = __bitcast<This>(bits); }
    __init(uint64_t bits) { this = __bitcast<This>(bits); }
    __implicit_conversion(150) __init(__ResourceSlot slot) { this = This(uint2(slot.index, 0)); }
    __implicit_conversion(150) __init(__SamplerSlot slot) { this = This(uint2(slot.index, 0)); }

    T __get() { return getDescriptorFromHandle(this); }

    bool equals(This other) { return all(__bits == other.__bits); }
    bool lessThan(This other) {
        return __bits.x < other.__bits.x || __bits.x == other.__bits.x && __bits.y < other.__bits.y;
    }
    bool lessThanOrEquals(This other) { return !other.lessThan(this); }
}

extension vector<uint, 2> {
    __init<T : IOpaqueDescriptor>(DescriptorHandle<T> handle) { this = handle.__bits; }
}

extension uint64_t {
    __init<T : IOpaqueDescriptor>(DescriptorHandle<T> handle) { this = __bitcast<uint64_t>(handle); }
}

// A program may export its own definition of this.
extern T getDescriptorFromHandle<T : IOpaqueDescriptor>(DescriptorHandle<T> handle) {
    return defaultGetDescriptorFromHandle(handle);
}

#define FROM_HANDLE(Kind) RETURN_ASM(result : $$T = OpConvertUTo##Kind##NV $bits)

T defaultGetDescriptorFromHandle<T : IOpaqueDescriptor>(DescriptorHandle<T> handle) {
    __target_switch {
    case spvDescriptorHeapEXT:
        if (T.kind == DescriptorKind.CombinedTextureSampler) return __heapPair<T>(__bitcast<uint64_t>(handle));
        else return __heapResource<T>(handle.__bits.x);
    case spvBindlessTextureNV:
        let bits = __bitcast<uint64_t>(handle);
        if (T.kind == DescriptorKind.Sampler) { FROM_HANDLE(Sampler) }
        else if (T.kind == DescriptorKind.CombinedTextureSampler) { FROM_HANDLE(SampledImage) }
        else if (T.kind == DescriptorKind.Texture || T.kind >= DescriptorKind.UniformTexelBuffer) { FROM_HANDLE(Image) }
        else if (T is RaytracingAccelerationStructure) return __accelerationStructureAt<T>(bits);
        else return __heapResource<T>(handle.__bits.x);
    default:
        if (T is RaytracingAccelerationStructure) return __accelerationStructureAt<T>(handle.__bits);
        else return __heapResource<T>(handle.__bits.x);
    }
}

T defaultGetDescriptorFromHandle<T : IOpaqueDescriptor>(DescriptorHandle<T> handle,
    constexpr BindlessDescriptorOptions options) {
    if (T is RaytracingAccelerationStructure) return defaultGetDescriptorFromHandle(handle);
    else if (options == BindlessDescriptorOptions.None) return __typedHeapResource<T>(true, handle.__bits.x);
    else return defaultGetDescriptorFromHandle(handle);
}

// A binding whose type is given where it is used.
enum __DynamicResourceKind { General, Sampler }

__intrinsic_type(spirv, 0) struct __DynamicResource<let kind : __DynamicResourceKind = __DynamicResourceKind.General> {
    __intrinsic_op(heapResource) T as<T : IOpaqueDescriptor>();
    __intrinsic_op(heapResource) T asOpaqueDescriptor<T : IOpaqueDescriptor>();
}

T __accelerationStructureAt<T, Address>(Address address) {
    RETURN_ASM(result : $$T = OpConvertUToAccelerationStructureKHR $address)
}

#define DESCRIPTOR(Slot, OtherSlot, kindValue, accessValue) : IOpaqueDescriptor { \
        static const DescriptorKind kind = kindValue; \
        static const DescriptorAccess descriptorAccess = accessValue; \
        typealias Handle = DescriptorHandle<This>; \
        __implicit_conversion(150) __init(Slot slot) { this = __heapResource<This>(slot.index); } \
        [__hlslOnly] __implicit_conversion(150) __init(OtherSlot slot) { \
        this = __typedHeapResource<This>(false, slot.index); \
    } \
    __implicit_conversion(150) __init(DescriptorHandle<This> handle) { this = handle.__get(); } \
        __implicit_conversion(150) __init<let of : __DynamicResourceKind>(__DynamicResource<of> resource) { \
            this = resource.as<This>(); \
        } \
    }

#define RESOURCE(kind, access) \
    DESCRIPTOR(__ResourceSlot, __SamplerSlot, DescriptorKind.kind, DescriptorAccess.access)
#define BUFFER_RESOURCE(Name, kind, access) extension<T, L : IBufferDataLayout> Name<T, L> RESOURCE(kind, access)

extension SamplerState DESCRIPTOR(__SamplerSlot, __ResourceSlot, DescriptorKind.Sampler, DescriptorAccess.Read)
extension SamplerComparisonState
    DESCRIPTOR(__SamplerSlot, __ResourceSlot, DescriptorKind.Sampler, DescriptorAccess.Read)
extension RaytracingAccelerationStructure RESOURCE(AccelerationStructure, Read)
extension ByteAddressBuffer RESOURCE(StorageBuffer, Read)
extension RWByteAddressBuffer RESOURCE(StorageBuffer, ReadWrite)
extension RasterizerOrderedByteAddressBuffer RESOURCE(StorageBuffer, RasterizerOrdered)
extension<T> TextureBuffer<T> RESOURCE(StorageBuffer, Read)
BUFFER_RESOURCE(ConstantBuffer, ConstantBuffer, Read)
BUFFER_RESOURCE(StructuredBuffer, StorageBuffer, Read)
BUFFER_RESOURCE(RWStructuredBuffer, StorageBuffer, ReadWrite)
BUFFER_RESOURCE(RasterizerOrderedStructuredBuffer, StorageBuffer, RasterizerOrdered)
BUFFER_RESOURCE(AppendStructuredBuffer, StorageBuffer, ReadWrite)
BUFFER_RESOURCE(ConsumeStructuredBuffer, StorageBuffer, ReadWrite)

#define TEXTURE_KIND \
    (Shape is __ShapeBuffer ? (access == READ ? DescriptorKind.UniformTexelBuffer : DescriptorKind.StorageTexelBuffer) \
                            : (isCombined == 1 ? DescriptorKind.CombinedTextureSampler : DescriptorKind.Texture))

EVERY_TEXTURE DESCRIPTOR(__ResourceSlot, __SamplerSlot, TEXTURE_KIND, DescriptorAccess(access))
