//@ dxc -T cs_6_0 -E main
struct Node { int value; };
RWStructuredBuffer<uint64_t> addresses;

[numthreads(1, 1, 1)]
void main() { (int*)vk::BufferPointer<Node>(addresses[0]); } //~ error V0220
//~^ error V0213
