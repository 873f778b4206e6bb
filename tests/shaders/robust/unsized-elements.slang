RWStructuredBuffer<float[]> rows; //~ error V0708 fixed size

[shader("compute")] [numthreads(1, 1, 1)]
void main() { rows[0][0] = 1; }
