//@ buffer cell: i32 0
//@ buffer results: i32 0*5
//@ expect results: i32 8 8 10 2 1
RWStructuredBuffer<Atomic<int>> cell;
RWStructuredBuffer<int> results;

[numthreads(1, 1, 1)]
void main() {
    cell[0] = 5;
    results[0] = cell[0] += 3;
    results[1] = cell[0]++;
    results[2] = ++cell[0];
    results[3] = cell[0] &= 6;
    results[4] = --cell[0];
}
