//@ dxc -T cs_6_0
//@ slangc -entry main -stage compute
//@ buffer input: f32 1 2 3 4  1 2 3 4
//@ buffer result: f32 0 0
//@ expect result: f32 2 3
#define ROWS _Pragma("pack_matrix(row_major)")

struct Pair
{
    ROWS float2x2 rows;
#pragma pack_matrix(column_major)
    float2x2 columns;
};

StructuredBuffer<Pair> input;
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main()
{
    result[0] = input[0].rows[0][1];
    result[1] = input[0].columns[0][1];
}
