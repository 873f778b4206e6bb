// Before SPIR-V 1.4 no instruction converts between layouts, and part by part this would take thousands.
//@ dxc -T cs_6_0 -E main
//@ buffer items: u32 5 0*299 7 f32 2 u32 0*302
//@ expect items: u32 5 0*299 7 f32 2 u32 1 1 0*298 1 f32 2
//@ has: OpLoopMerge
//@ lacks: OpCompositeExtract ... 299
struct Item { bool flags[301]; float weight; };
RWStructuredBuffer<Item> items;

[numthreads(1, 1, 1)]
void main(uint zero : SV_DispatchThreadID) {
    Item item = items[0];
    item.flags[zero + 1] = true;
    items[1] = item;
}
