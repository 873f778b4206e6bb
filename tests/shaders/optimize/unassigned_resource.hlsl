//@ dxc -T cs_6_0 -E main
RWStructuredBuffer<uint> values;

[numthreads(1, 1, 1)]
void main() {
    StructuredBuffer<uint> source;
    values[0] = source[0]; //~ error V0505
}
