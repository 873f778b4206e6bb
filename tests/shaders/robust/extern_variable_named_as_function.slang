extern RWStructuredBuffer<float> work;

[shader("compute")] [numthreads(1, 1, 1)] void work() {} //~ error V0202
