// A table and an array in a buffer are indexed where they are, even when they are passed by value.
//@ buffer rows: u32 0*63 7
//@ buffer values: u32 63 0
//@ expect values: u32 7 13
//@ lacks: OpVariable ... Function
struct Row { uint cells[64]; }
StructuredBuffer<Row> rows;
RWStructuredBuffer<uint> values;
static const uint primes[6] = { 2, 3, 5, 7, 11, 13 };

uint cell(Row row, uint i) { return row.cells[i]; }
uint entry(uint table[6], uint i) { return table[i]; }

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    let i = values[0];
    values[0] = cell(rows[0], i);
    values[1] = entry(primes, i % 58);
}
