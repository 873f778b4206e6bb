//@ buffer io: f32 3 0 0
//@ expect io: f32 3 2.5 8
RWStructuredBuffer<float> io;

float halved(functype(int) -> float make) { return make(2) / 2; }
float summed(IFunc<float2, int> make) { return make(1).x + make(1).y; }

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    int offset = int(io[0]);
    io[1] = halved((int x) => x + offset);
    io[2] = summed((int x) => x + offset);
}
