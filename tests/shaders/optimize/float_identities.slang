// Multiplying by zero and adding zero are not identities for floats.
//@ has: OpFMul
//@ has: OpFAdd
RWStructuredBuffer<float> values;

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    values[0] = values[0] * 0.0;
    values[1] = values[1] + 0.0;
}
