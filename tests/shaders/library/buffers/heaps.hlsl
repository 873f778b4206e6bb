//@ dxc -T cs_6_6 -E main -fvk-bind-resource-heap 0 0
//@ buffer 0: u32 1
//@ buffer 0: u32 0
//@ expect 0: u32 1
//@ expect 0: u32 42
[numthreads(1, 1, 1)]
void main() {
    RWStructuredBuffer<uint> first = ResourceDescriptorHeap[0];
    RWStructuredBuffer<uint> chosen = ResourceDescriptorHeap[first[0]];
    chosen[0] = 42;
}
