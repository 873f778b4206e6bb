//@ slangc
RWStructuredBuffer<float> values;
Texture2D<float4> image;
SamplerState filter;
[shader("compute")] [numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
    float x = values[0];
    int i = int(x);
    float3 v = float3(x, values[1], values[2]);
    x += spirv_asm { result : $$float = OpFAdd $x $i }; //~ error V0701 operand 2 must be `float`, but is `int`
    x += spirv_asm { result : $$float = OpIAdd $i $i }; //~ error V0701 the result must be one or more integers
    x += spirv_asm { result : $$float = OpConvertSToF $id }; //~ error V0701 must be one integer
    x += spirv_asm { result : $$float = OpFNegate $$float }; //~ error V0701 not a value
    x += spirv_asm { result : $$float = OpBitcast $v }; //~ error V0701 the bits of `float3`
    x += spirv_asm { result : $$float = OpCompositeExtract $v 3 }; //~ error V0701 has no part 3
    x += spirv_asm { result : $$float = OpExtInst glsl450 Length $id }; //~ error V0701
    x += spirv_asm { result : $$float = OpLoad $x }; //~ error V0701 OpTypePointer
    x += spirv_asm { result : $$float = OpGroupNonUniformFAdd Device Reduce $x }; //~ error V0701 scope
    v += spirv_asm { result : $$float3 = OpCompositeConstruct $x $x }; //~ error V0701 3 parts, not 2
    v += spirv_asm { result : $$float3 = OpVectorShuffle $v $v 0 1 6 }; //~ error V0701 too large
    v += spirv_asm { %Odd = OpTypeInt 7 0; result : $$float3 = OpCopyObject $v }; //~ error V0701 width
    v += spirv_asm { OpDecorate result Location 1; result : $$float3 = OpFNegate $v }; //~ error V0701 input or output
    spirv_asm { OpStore &x &x }; //~ error V0701 operand 2 must be `float`
    float4 t = spirv_asm { result : $$float4 = OpImageFetch $image $v }; //~ error V0701 at least 2 integers
    t += spirv_asm {
        %both : __sampledImageType(image) = OpSampledImage $image $filter;
        result : $$float4 = OpImageSampleExplicitLod %both $v Lod $i //~ error V0701 the operand of `Lod`
    };
    values[0] = x + v.y + t.x;
}
