//@ dxc -T vs_6_0 -E main -fspv-target-env=vulkan1.2
groupshared float cache;
Texture2D image;
SamplerState filter;
float4 main(float2 at : AT) : SV_Position {
    GroupMemoryBarrierWithGroupSync(); //~ error V0705 vertex
    cache = at.x; //~ error V0705 groupshared
    at += DispatchRaysIndex().xy; //~ error V0705 system value
    return image.Sample(filter, at); //~ error V0705 derivatives
}
