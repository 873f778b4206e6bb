// SPIR-V has neither in buffers, so they are converted on the way in and out, in the order that is declared.
//@ slangc
//@ slangc -profile spirv_1_3
//@ buffer items: u32 0 2 1 4 2 5 3 6  7 0 0 0 0 0 0 0
//@ expect items: u32 0 2 1 4 2 5 3 6  1 1 4 4 5 9 6 6
struct Item { bool2 flags; column_major int2x3 m; }
RWStructuredBuffer<Item> items;

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint zero : SV_DispatchThreadID) {
    Item item = items[0];
    item.flags.x = items[1].flags.x;
    items[1] = item;
    items[1].m[zero] = items[0].m[zero + 1];
    items[1].m[1][zero + 1] = item.m[0].y + item.m[1].x + item.m[0].z;
}
