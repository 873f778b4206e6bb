//@ slangc -entry run -stage compute -target glsl
//@ slangc -entry run -stage compute -target hlsl
//@ slangc -entry run -stage compute -target wgsl
//@ slangc -entry run -stage compute -target cpp
//@ slangc -entry run -stage compute -target cuda
//@ buffer items: f32 1 2 3 4 1 2 3 4 i32 1 2 3 4
//@ buffer results: f32 0*6
//@ expect results: f32 3 2 3 4 6 7
//@ expect items: f32 1 2 3 4 1 8 3 9 i32 1 2 3 4
// Matrices of both orders in one struct, which GLSL, WGSL and C++ must store as other types.
struct Item {
    row_major float2x2 rows;
    column_major float2x2 columns;
    row_major int2x2 counts;
}
RWStructuredBuffer<Item> items;
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void run(uint index : SV_DispatchThreadID) {
    Item item = items[index];
    results[0] = item.rows[1][0];
    results[1] = item.columns[1][0];
    results[2] = item.counts[1][0];
    float2 product = mul(item.columns, float2(1, 1));
    results[3] = product.x;
    results[4] = product.y;
    results[5] = mul(item.rows, item.rows)[0][0];
    items[index].columns[index + 1] = float2(8, 9);
}
