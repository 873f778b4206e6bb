//@ slangc -capability SPV_EXT_demote_to_helper_invocation
//@ has: PixelInterlockOrderedEXT
//@ has: OpDemoteToHelperInvocation
//@ has: OpTypeImage %float 2D 2 0 0 2 R32f
restrict RWTexture2D<float> sums;
[shader("fragment")] void main(float4 position : SV_Position) {
    mediump float depth = position.z;
    if (depth < 0.5) discard;
    beginInvocationInterlock();
    InterlockedAdd(sums[uint2(position.xy)], depth);
    endInvocationInterlock();
}
