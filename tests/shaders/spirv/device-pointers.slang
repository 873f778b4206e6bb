//@ buffer first: f32 1 0 &second
//@ buffer second: f32 2 0 u64 0
//@ buffer grid: f32 1 2 3 4
//@ buffer result: f32 0 0
//@ push: &first &grid
//@ expect result: f32 3 3
//@ expect second: f32 4 _ u64 0
//@ has: OpTypeForwardPointer
struct Node { float value; Node* next; }
RWStructuredBuffer<float> result;

[shader("compute")] [numthreads(1, 1, 1)]
void main(uniform Node* list, uniform float2x2* matrix) {
    // lavapipe reads through a uniform pointer even when no lane is active, so `node` is never null.
    Node* node = list;
    for (; node->next != nullptr; node = node->next) result[0] += node->value;
    result[0] += node->value;
    list->next->value *= 2;
    result[1] = (*matrix)[0][1] + (*matrix)[1][0] - 2;
}
