uniform int* numbers;

[shader("compute")] [numthreads(1, 1, 1)]
void main() { storeCoherent<12, MemoryScope.Device>(numbers, 1); } //~ error V0701 power of two
