RWStructuredBuffer<int> values;
static int counter;
[shader("compute")] [numthreads(1, 1, 1)] void main() {
    InterlockedAdd(counter, values[0]); //~ error V0708 invocations share
    values[1] = counter;
}
