// Derivatives, interpolation and the other functions of fragment shaders.

// Vulkan takes derivatives of 32-bit floats only.
#define DERIVATIVE(name, instruction) \
    [__perRow] T name<T : __Floating>(T x) { \
        typealias Wide = WITH(T, float); \
        __target_switch { \
        case spirv: return __convert<T>(spirv_asm { result : $$Wide = instruction $(__convert<Wide>(x)) }); \
        } \
    }

DERIVATIVE(ddx, OpDPdx)
DERIVATIVE(ddy, OpDPdy)
DERIVATIVE(fwidth, OpFwidth)
DERIVATIVE(ddx_coarse, OpDPdxCoarse)
DERIVATIVE(ddy_coarse, OpDPdyCoarse)
DERIVATIVE(ddx_fine, OpDPdxFine)
DERIVATIVE(ddy_fine, OpDPdyFine)
[__slangOnly] DERIVATIVE(fwidth_coarse, OpFwidthCoarse)
[__slangOnly] DERIVATIVE(fwidth_fine, OpFwidthFine)

void clip<T : __Floating>(T x) {
    if (any(x < T(0))) discard;
}

bool IsHelperLane() { RETURN_ASM(result : $$bool = OpIsHelperInvocationEXT) }

// `attribute` is traced back to the stage input that it was read from.
__intrinsic_op(inputAtVertex) T GetAttributeAtVertex<T>(T attribute, uint vertex);

T EvaluateAttributeAtCentroid<T : __Floating>(T attribute) { RETURN_GLSL(T, InterpolateAtCentroid $attribute) }
T EvaluateAttributeCentroid<T : __Floating>(T attribute) { return EvaluateAttributeAtCentroid(attribute); }

T EvaluateAttributeAtSample<T : __Floating>(T attribute, uint index) {
    RETURN_GLSL(T, InterpolateAtSample $attribute $index)
}

// The offset is in sixteenths of a pixel, and only its low four bits count.
T EvaluateAttributeSnapped<T : __Floating>(T attribute, int2 offset) {
    RETURN_GLSL(T, InterpolateAtOffset $attribute $(float2(offset << 28 >> 28) / 16.0))
}

#define INTERLOCK \
    OpExtension "SPV_EXT_fragment_shader_interlock"; OpCapability FragmentShaderPixelInterlockEXT

[__slangOnly] [require(GL_ARB_fragment_shader_interlock)] void beginInvocationInterlock() { ASM(INTERLOCK; OpBeginInvocationInterlockEXT) }
[__slangOnly] [require(GL_ARB_fragment_shader_interlock)] void endInvocationInterlock() { ASM(INTERLOCK; OpEndInvocationInterlockEXT) }
