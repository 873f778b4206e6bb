//@ slangc -entry main -stage compute
//@ buffer byRows: f32 1 2 3 4
//@ buffer byColumns: f32 1 2 3 4
//@ buffer results: f32 0 0
//@ expect results: f32 2 3
StructuredBuffer<row_major float2x2> byRows;
StructuredBuffer<column_major float2x2> byColumns;
RWStructuredBuffer<float> results;

float topRight(StructuredBuffer<float2x2> matrices) { return matrices[0][0][1]; }

[numthreads(1, 1, 1)]
void main() {
    results[0] = topRight(byRows);
    results[1] = topRight(byColumns);
}
