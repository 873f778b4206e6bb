// DXC's `vk` namespace, but for its textures and pointers.

namespace vk {
    CONSTANT(CrossDeviceScope, 0)
    CONSTANT(DeviceScope, 1)
    CONSTANT(WorkgroupScope, 2)
    CONSTANT(SubgroupScope, 3)
    CONSTANT(InvocationScope, 4)
    CONSTANT(QueueFamilyScope, 5)

    uint64_t ReadClock(constexpr uint scope) { return __readClock<uint64_t>(scope); }

#define EXECUTION_MODE(name, instruction, PASS) \
    void name(constexpr uint mode) { ASM(instruction __entryPoint !mode) } \
    void name<A>(constexpr uint mode, constexpr A a) { ASM(instruction __entryPoint !mode PASS a) } \
    void name<A, B>(constexpr uint mode, constexpr A a, constexpr B b) { \
        ASM(instruction __entryPoint !mode PASS a PASS b) \
    } \
    void name<A, B, C>(constexpr uint mode, constexpr A a, constexpr B b, constexpr C c) { \
        ASM(instruction __entryPoint !mode PASS a PASS b PASS c) \
    }

    EXECUTION_MODE(ext_execution_mode, OpExecutionMode, !)
    EXECUTION_MODE(ext_execution_mode_id, OpExecutionModeId, $)

    __intrinsic_type(integralConstant) struct integral_constant<T, let v : int64_t> {
        static const T value = __convert<T>(v);
    }

    __intrinsic_type(numbered) struct ext_type<let number : uint> {}
    typealias ext_result_id<T> = T;

    __intrinsic_type(literal) struct Literal<T> {}
    __intrinsic_type(spirv) struct SpirvType<let opcode : uint, let size : uint, let alignment : uint, each Operand> {}
    __intrinsic_type(spirv) struct SpirvOpaqueType<let opcode : uint, each Operand> {}
}
