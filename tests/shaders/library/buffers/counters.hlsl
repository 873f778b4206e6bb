//@ dxc -T cs_6_0 -E main
//@ buffer 0: i32 10 20 30
//@ buffer 1: i32 3
//@ buffer 2: i32 0*3
//@ buffer 3: i32 1
//@ buffer 4: i32 0*8
//@ buffer 5: i32 0
//@ expect 1: i32 1
//@ expect 2: i32 0 30 20
//@ expect 3: i32 3
//@ expect 4: i32 4 8 1 0
//@ expect 5: i32 1
[[vk::binding(0), vk::counter_binding(1)]] ConsumeStructuredBuffer<int> stack;
[[vk::binding(2), vk::counter_binding(3)]] AppendStructuredBuffer<int> queue;
[[vk::binding(4), vk::counter_binding(5)]] RWStructuredBuffer<int2> counted;

[numthreads(1, 1, 1)]
void main() {
    queue.Append(stack.Consume());
    queue.Append(stack.Consume());
    uint count, stride;
    counted.GetDimensions(count, stride);
    counted[counted.IncrementCounter()] = int2(count, stride);
    counted.IncrementCounter();
    counted[1].x = counted.DecrementCounter();
}
