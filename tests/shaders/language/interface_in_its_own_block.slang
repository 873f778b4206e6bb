interface ISource { float read(); }
struct Plain : ISource { float read() { return 1; } }
struct Nested : ISource { ParameterBlock<ISource> inner; float read() { return 2; } }

ParameterBlock<ISource> source; //~ error V0410 contains one
RWStructuredBuffer<float> results;

[shader("compute")] [numthreads(1, 1, 1)]
void main() { results[0] = source.read(); }
