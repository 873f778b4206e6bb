[[vk::binding(3)]] RWStructuredBuffer<int> io;

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    spirv_asm { OpDecorate $io Binding 1; }; //~ error V0704 two different values
    io[0] = 1;
}
