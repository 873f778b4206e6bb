//@ dxc -T ps_6_0 -E main
//@ has: OpCapability StencilExportEXT
//@ has: OpDecorate %stencil BuiltIn FragStencilRefEXT
//@ has: OpDecorate %sampleId Flat
//@ has: OpMemberDecorate ... 0 RelaxedPrecision
//@ has: OpExtension "SPV_KHR_8bit_storage"
//@ has: OpExtInst ... FaceForward
[[vk::ext_builtin_output(5014)]] static int stencil;
[[vk::ext_builtin_input(18)]] static const int sampleId;
struct Data { [[vk::ext_decorate(0)]] float3 normal; };
ConstantBuffer<Data> data;
[[vk::ext_instruction(70, "GLSL.std.450")]] float3 facing(float3 n, float3 i, float3 reference);
[[vk::ext_extension("SPV_KHR_8bit_storage")]] int inlined() { return sampleId; }

float3 main(float3 eye : EYE) : SV_Target {
    stencil = inlined();
    return facing(data.normal, eye, data.normal);
}
