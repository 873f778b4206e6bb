// The early return ends the interlock too.
//@ dxc -T ps_6_0 -E main
//@ has: PixelInterlockOrderedEXT
//@ count 1: OpBeginInvocationInterlockEXT
//@ has: OpEndInvocationInterlockEXT
RasterizerOrderedTexture2D<float> depths;
void main(float4 at : SV_Position) {
    if (depths[uint2(at.xy)] < at.z) return;
    depths[uint2(at.xy)] = at.z;
}
