//@ dxc -T cs_6_0 -E main -fspv-extension=SPV_KHR_multiview
Texture2D<float> textures[]; //~ error V0707 SPV_EXT_descriptor_indexing
RWStructuredBuffer<float> values;
[numthreads(4, 1, 1)] void main(uint i : SV_GroupID) { values[i] = textures[i][uint2(0, 0)]; }
