//@ dxc -T cs_6_0 -E main -fspv-target-env=vulkan1.0
RWStructuredBuffer<int> values;
[numthreads(4, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    values[i] = WaveActiveSum(values[i]); //~ error V0706 needs SPIR-V 1.3
}
