//@ dxc -T cs_6_6 -E main
//@ has: OpDecorate %ResourceDescriptorHeap Coherent
[numthreads(1, 1, 1)]
void main() {
    globallycoherent RWStructuredBuffer<uint> flags = ResourceDescriptorHeap[0];
    flags[0] = 1;
}
