//@ buffer values: i32 -3 33 0*6
//@ expect values: i32 -3 33 253 -1 2 -1 1 0
RWStructuredBuffer<int> values;

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    int x = values[0];
    values[2] = int(uint8_t(x));
    values[3] = int(uint64_t(int16_t(x)) >> 32);
    values[4] = 1 << values[1];
    values[5] = x % 2;
    values[6] = int(bool(float(x)));
    values[7] = int(int64_t(uint(x)) >> 32);
}
