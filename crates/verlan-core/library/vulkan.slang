// DXC's `vk` namespace, but for its textures and pointers.

namespace vk {
    CONSTANT(CrossDeviceScope, 0)
    CONSTANT(DeviceScope, 1)
    CONSTANT(WorkgroupScope, 2)
    CONSTANT(SubgroupScope, 3)
    CONSTANT(InvocationScope, 4)
    CONSTANT(QueueFamilyScope, 5)

    uint64_t ReadClock(constexpr uint scope) {
        RETURN_ASM(OpExtension "SPV_KHR_shader_clock"; OpCapability ShaderClockKHR; result : $$uint64_t = OpReadClockKHR $scope)
    }

    __intrinsic_type(integralConstant) struct integral_constant<T, let v : int64_t> {
        static const T value = __convert<T>(v);
    }

    __intrinsic_type(literal) struct Literal<T> {}
    __intrinsic_type(spirv) struct SpirvType<let opcode : uint, let size : uint, let alignment : uint, each Operand> {}
    __intrinsic_type(spirv) struct SpirvOpaqueType<let opcode : uint, each Operand> {}
}
