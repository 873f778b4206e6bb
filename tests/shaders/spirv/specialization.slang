//@ constant 3: i32 4
//@ constant 4: f32 0.5
//@ buffer result: f32 0 0
//@ expect result: f32 9 1.5
//@ has: OpSpecConstantOp
[vk::constant_id(3)] const int count = 2;
[vk::constant_id(4)] const float scale = 1;
static const int length = count * 2 + 1;
static const float tripled = scale * 3;
groupshared float cells[length];
RWStructuredBuffer<float> result;

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    for (int i = 0; i < length; i++) cells[i] = i + 1;
    result[0] = cells[length - 1];
    result[1] = tripled;
}
