// slangc takes the order of an array's matrices from their type, and not from the variable.
//@ slangc
//@ buffer items: f32 1 2 3 4  1 2 3 4  1 2 3 4  1 2 3 4
//@ buffer results: f32 0*4
//@ expect results: f32 3 2 2 2
typedef row_major float2x2 Rows;
struct Item {
    row_major float2x2 onVariable[1]; //~ warning V0002 is ignored, as in slangc
    Rows onType[1];
    Array<Rows, 1> generic;
    row_major float2x2 lone;
}
StructuredBuffer<Item> items;
RWStructuredBuffer<float> results;

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    results[0] = items[0].onVariable[0][0][1];
    results[1] = items[0].onType[0][0][1];
    results[2] = items[0].generic[0][0][1];
    results[3] = items[0].lone[0][1];
}
