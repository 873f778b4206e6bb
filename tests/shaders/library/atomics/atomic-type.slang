//@ buffer cells: i32 0*5
//@ buffer weight: f32 1
//@ expect cells: i32 4 -8 3 9 9
//@ expect weight: f32 3
RWStructuredBuffer<Atomic<int>> cells;
RWStructuredBuffer<Atomic<float>> weight;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    cells[0].increment();
    cells[1].sub(2, MemoryOrder.AcquireRelease);
    cells[2].max(int(i));
    cells[3].compareExchange(0, 9);
    cells[4].store(cells[3].load(MemoryOrder.Acquire), MemoryOrder.Release);
    weight[0].add(0.5);
}
