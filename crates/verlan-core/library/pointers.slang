// Pointers and device addresses.

[__slangOnly] enum Access { ReadWrite, Read, Immutable }
[__slangOnly] enum AddressSpace { Device, GroupShared }
[__slangOnly] typealias ImmutablePtr<T> = Ptr<T, Access.Immutable>;
[__slangOnly] typealias LayoutPtr<T, L : IBufferDataLayout = DefaultDataLayout> = Ptr<T, Access.ReadWrite,
    AddressSpace.Device, L>;

[__slangOnly] typealias size_t = uintptr_t;
[__slangOnly] typealias usize_t = uintptr_t;
[__slangOnly] typealias ssize_t = intptr_t;

#define SHARED_POINTER(T) Ptr<T, Access.ReadWrite, AddressSpace.GroupShared>

[__returnsRef] __intrinsic_op(deref) T __at<T, Address>(Address address);

// A promise that says no more than the type does is not passed on, since a plain access is optimised better.
#define ALIGNED(plain, ...) \
    static_assert(countbits(alignment) <= 1, "an alignment must be a power of two"); \
    __target_switch { \
    case spirv: if (alignment > 4) { __VA_ARGS__; } else { plain; } \
    default: plain; \
    }

T __loadAligned<T>(Ptr<T> pointer, uint alignment) {
    ALIGNED(return *pointer, return spirv_asm { result : $$T = OpLoad $pointer Aligned !alignment })
}

void __storeAligned<T>(Ptr<T> pointer, T value, uint alignment) {
    ALIGNED(*pointer = value, spirv_asm { OpStore $pointer $value Aligned !alignment })
}

[__slangOnly] T loadAligned<let alignment : int, T>(Ptr<T> pointer) { return __loadAligned(pointer, alignment); }

[__slangOnly] void storeAligned<let alignment : int, T>(Ptr<T> pointer, T value) {
    __storeAligned(pointer, value, alignment);
}

#define COHERENT_ACCESS(Pointer) \
    [__slangOnly] T loadCoherent<let alignment : int, let scope : MemoryScope, T>(Pointer pointer) { \
        RETURN_ASM(OpCapability VulkanMemoryModel; \
                   result : $$T = OpLoad $pointer Aligned|MakePointerVisible|NonPrivatePointer !alignment \
                       $(uint(scope))) \
    } \
    [__slangOnly] void storeCoherent<let alignment : int, let scope : MemoryScope, T>(Pointer pointer, T value) { \
        ASM(OpCapability VulkanMemoryModel; \
            OpStore $pointer $value Aligned|MakePointerAvailable|NonPrivatePointer !alignment $(uint(scope))) \
    }

COHERENT_ACCESS(Ptr<T>)
COHERENT_ACCESS(SHARED_POINTER(T))

__intrinsic_type(pointer) struct ConstBufferPointer<T, let alignment : int = 16> {
    T get() { return __at<T>(this); }
    __subscript(int index) -> T { get { return __bitcast<Ptr<T>>(this)[index]; } }
    uint64_t toUInt() { return __bitcast<uint64_t>(this); }
    bool isValid() { return toUInt() != 0; }
    static This fromUInt(uint64_t address) { return __bitcast<This>(address); }
}

namespace vk {
    T RawBufferLoad<T = uint>(uint64_t address, uint alignment = 4) {
        return __loadAligned(__bitcast<Ptr<T>>(address), alignment);
    }

    void RawBufferStore<T>(uint64_t address, T value, uint alignment = 4) {
        __storeAligned(__bitcast<Ptr<T>>(address), value, alignment);
    }

    __intrinsic_type(pointer) struct BufferPointer<T, let alignment : int = 0> {
        __init(uint64_t address) { this = __bitcast<This>(address); }
        [__returnsRef] __intrinsic_op(deref) T Get();
        operator uint64_t() { return __bitcast<uint64_t>(this); }
        operator bool() { return __bitcast<uint64_t>(this) != 0; }
    }

#define POINTER_CAST(name, check) \
    BufferPointer<To, alignment> name<To, let alignment : int = 0, From = To, let old : int = 0>( \
        BufferPointer<From, old> pointer) { \
        check \
        static_assert(old == 0 || alignment <= old, "a cast cannot raise a pointer's alignment"); \
        return __bitcast<BufferPointer<To, alignment>>(pointer); \
    }

    POINTER_CAST(static_pointer_cast, static_assert(From is To, "a static cast goes only to a base of the pointee");)
    POINTER_CAST(reinterpret_pointer_cast, )
}
