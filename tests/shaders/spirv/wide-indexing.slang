//@ has: OpExecutionMode ... Shader64BitIndexingEXT
RWStructuredBuffer<int> values;
[Shader64BitIndexing] int fetch(uint i) { return values[i]; }
[shader("compute")] [numthreads(1, 1, 1)] void main() { values[0] = fetch(1); }
