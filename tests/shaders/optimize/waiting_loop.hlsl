// A loop that waits for memory to change writes nothing, but stays. One that only counts does not.
//@ dxc -T cs_6_0 -E main
//@ count 1: OpLoopMerge
globallycoherent RWStructuredBuffer<uint> values;

[numthreads(1, 1, 1)]
void main() {
    while (values[0] == 0) {}
    for (uint unused = 0; unused < values[1]; unused++) {}
    values[2] = 1;
}
