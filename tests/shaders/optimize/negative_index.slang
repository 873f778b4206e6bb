// An index that folds to a negative number is out of bounds, but the module is still valid.
//@ has: OpAccessChain ... %uint_4294967295
RWStructuredBuffer<float> values;

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    int before = -1;
    values[0] = values[before];
}
