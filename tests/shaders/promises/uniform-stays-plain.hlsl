//@ dxc -T cs_6_0 -E main
//@ slangc -entry main -stage compute
//@ has: OpImageFetch
//@ lacks: OpDecorate...NonUniform
//@ lacks: ArrayNonUniformIndexing
Texture2D<float> table[2];
RWStructuredBuffer<float> results;

[numthreads(2, 1, 1)]
void main(uint3 group : SV_GroupID, uint i : SV_GroupIndex) {
    results[i] = table[group.x].Load(int3(NonUniformResourceIndex(i), 0, 0));
}
