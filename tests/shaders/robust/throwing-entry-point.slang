enum Fault { Negative }

[shader("compute")] [numthreads(1, 1, 1)]
void main() throws Fault { throw Fault.Negative; } //~ error V0413
