// An append buffer's counter follows it. That of a RWStructuredBuffer exists only if it is used, and comes last.
//@ dxc -T cs_6_0 -E main
//@ buffer 0: u32 0*2
//@ buffer 2: u32 0*3
//@ buffer 3: i32 2
//@ buffer 4: i32 1
//@ expect 0: u32 0 7
//@ expect 2: u32 0 0 9
//@ expect 3: i32 3
//@ expect 4: i32 2
RWStructuredBuffer<uint> counted;
RWStructuredBuffer<uint> unused;
AppendStructuredBuffer<uint> queue;

[numthreads(1, 1, 1)]
void main() {
    counted[counted.IncrementCounter()] = 7;
    queue.Append(9);
}
