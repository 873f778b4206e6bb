//@ dxc -T ps_6_6 -E main -enable-16bit-types -fspv-target-env=vulkan1.3
//@ count 2: OpDPdx %v2float
//@ has: OpDPdyFine %float
//@ has: OpFwidth %v2float
//@ has: OpIsHelperInvocationEXT
//@ has: InterpolateAtSample
float4 main(float2 at : AT) : SV_Target {
    clip(at);
    float2x2 slopes = ddx(float2x2(at, at * at));
    if (IsHelperLane()) return 0;
    return float4(slopes[0] + slopes[1] + fwidth(at) + EvaluateAttributeAtSample(at, 1), ddy_fine(half(at.x)), 1);
}
