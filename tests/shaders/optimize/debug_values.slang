// A variable that no longer has memory keeps its name for debuggers.
//@ slangc -g2
//@ has: OpString "runningTotal"
//@ has: DebugValue
RWStructuredBuffer<float> values;

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    float runningTotal = 0;
    for (int i = 0; i < 4; i++) runningTotal += values[i];
    values[0] = runningTotal;
}
