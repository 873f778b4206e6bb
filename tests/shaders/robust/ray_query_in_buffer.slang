struct Slot { RayQuery<0> query; }
RWStructuredBuffer<Slot> slots; //~ error V0708 a buffer cannot hold one
RWStructuredBuffer<int> io;

[shader("compute")] [numthreads(1, 1, 1)] void main() { io[0] = slots[0].query.Proceed(); }
