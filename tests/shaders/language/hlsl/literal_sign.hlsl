// A literal compares as unsigned unless it is negative.
//@ dxc -T cs_6_0 -E main
//@ buffer bytes: u32 0xffffffff 5
//@ expect bytes: u32 42 0xffffffff
RWByteAddressBuffer bytes;

[numthreads(1, 1, 1)]
void main() {
    bytes.InterlockedMin(0, 42);
    bytes.InterlockedMin(4, -1);
}
