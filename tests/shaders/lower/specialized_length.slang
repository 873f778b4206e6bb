//@ slangc -entry main -stage compute
//@ constant 0: i32 3
//@ buffer results: i32 0 0
//@ expect results: i32 7 21
[vk::constant_id(0)] const int count = 1;
RWStructuredBuffer<int> results;

[numthreads(1, 1, 1)]
void main() {
    int values[count * 2 + 1];
    for (int i = 0; i < values.getCount(); i++) values[i] = i;
    results[0] = values.getCount();
    for (int i = 0; i < values.getCount(); i++) results[1] += values[i];
}
