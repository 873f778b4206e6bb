// A copy keeps its value when what it was copied from changes.
//@ buffer rows: u32 1 2 3 4
//@ buffer values: u32 2 0
//@ expect values: u32 3 9
struct Row { uint cells[4]; }
RWStructuredBuffer<Row> rows;
RWStructuredBuffer<uint> values;

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    let i = values[0];
    let before = rows[0];
    rows[0].cells[i] = 9;
    values[0] = before.cells[i];
    values[1] = rows[0].cells[i];
}
