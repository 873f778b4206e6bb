// Parameters are numbered breadth first: through a module's namespaces and files, and through the graph of imports.
//@ slangc -entry main -stage compute
//@ buffer 0.0: u32 0*7
//@ buffer 0.1: u32 1
//@ buffer 0.2: u32 2
//@ buffer 0.3: u32 3
//@ buffer 0.4: u32 4
//@ buffer 0.5: u32 5
//@ buffer 0.6: u32 6
//@ buffer 0.7: u32 7
//@ expect 0.0: u32 1 2 3 4 5 6 7
import support.order_first;
import support.order_second;

namespace Inner { StructuredBuffer<uint> nested; }
RWStructuredBuffer<uint> results;
StructuredBuffer<uint> plain;

[numthreads(1, 1, 1)]
void main() {
    results[0] = plain[0];
    results[1] = Inner.nested[0];
    results[2] = first[0];
    results[3] = afterInclude[0];
    results[4] = included[0];
    results[5] = second[0];
    results[6] = deepest[0];
}
