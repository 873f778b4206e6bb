//@ buffer items: i32 2
//@ expect items: i32 7
struct Five { int get() { return 5; } }
struct Item { Five before; int value; Five after[2]; }
RWStructuredBuffer<Item> items;

[noinline] Five pass(Five five) { return five; }

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    Item item = items[0];
    item.value += pass(item.after[1]).get();
    items[0] = item;
}
