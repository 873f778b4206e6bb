//@ dxc -T cs_6_0 -E main
//@ buffer first: &second i32 5 0
//@ buffer second: u64 0 i32 7 0
//@ push: &first
//@ expect first: u64 _ i32 5 7
//@ expect second: u64 0 i32 7 12
struct Node;
typedef vk::BufferPointer<Node> Link;
struct Node { Link next; int value; int result; };
struct Root { uint64_t address; };
[[vk::push_constant]] Root root;

[numthreads(1, 1, 1)]
void main() {
    Link head = Link(root.address);
    Link tail = head.Get().next;
    vk::RawBufferStore<int>(root.address + 12, vk::RawBufferLoad<int>(uint64_t(tail) + 8));
    if (!(bool)tail.Get().next) tail.Get().result = head.Get().value + tail.Get().value;
}
