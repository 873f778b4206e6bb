//@ dxc -T cs_6_0 -E main
struct Bad {
    float4 wide;
    [[vk::offset(8)]] float inside; //~ error V0590 overlaps `wide`
    [[vk::offset(34)]] float odd; //~ error V0591 not a multiple of 4
};
RWStructuredBuffer<Bad> items;
[numthreads(1, 1, 1)] void main() { items[0].inside = 1; }
