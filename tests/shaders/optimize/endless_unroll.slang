RWStructuredBuffer<uint> values;

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    [ForceUnroll] for (uint i = 0; i < values[0]; i++) values[i + 1] = i; //~ error V0502
}
