// An automatic id is the lowest that no constant asks for.
//@ constant 0: i32 10
//@ constant 1: i32 20
//@ constant 2: i32 30
//@ buffer results: i32 0*3
//@ expect results: i32 20 10 30
[SpecializationConstant] const int first = 1;
[[vk::constant_id(0)]] const int chosen = 2;
[SpecializationConstant] const int last = 3;
RWStructuredBuffer<int> results;

[shader("compute"), numthreads(1, 1, 1)]
void main() {
    results[0] = first;
    results[1] = chosen;
    results[2] = last;
}
