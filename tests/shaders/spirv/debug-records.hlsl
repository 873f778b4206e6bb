//@ dxc -T cs_6_0 -E main -fspv-debug=vulkan-with-source
//@ slangc -entry main -stage compute -g2
//@ has: DebugCompilationUnit
//@ has: DebugEntryPoint
//@ has: DebugTypeComposite
//@ has: DebugGlobalVariable
//@ has: DebugDeclare
//@ has: DebugValue
//@ has: DebugLine ... %uint_21 %uint_21
struct Item { int count; float weight; };
RWStructuredBuffer<Item> items;

[noinline] float twice(float x) { return x * 2; }

[numthreads(1, 1, 1)]
void main() {
    int steps[3] = { 0, 0, 0 };
    for (int i = 0; i < items[0].count + 1; i++) steps[i] = i + 2;
    Item item = { steps[items[0].count], twice(items[0].weight) };
    if (item.count > 0)
        items[1] = item;
}
