//@ buffer io: i32 0 0 0
//@ expect io: i32 4 8 1
RWStructuredBuffer<int> io;

[numthreads(1, 1, 1)]
void main() {
    io[0] = sizeof(-2147483648);
    io[1] = sizeof(2147483648);
    io[2] = -9223372036854775808 < 0;
}
