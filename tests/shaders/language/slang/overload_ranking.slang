// Each result is the number of the overload that slangc takes.
//@ slangc
//@ buffer results: u32 0*12
//@ expect results: u32 2 2 2 2 2 1 2 0 7 1 2 2
RWStructuredBuffer<uint> results;

uint narrowOrFloat(uint x) { return 1; }
uint narrowOrFloat(double x) { return 2; }

uint fromBool(float x) { return 1; }
uint fromBool(int16_t x) { return 2; }

uint splat(int16_t3 x) { return 1; }
uint splat(float3 x) { return 2; }

uint signs(int a, uint16_t3 b) { return 1; }
uint signs(uint64_t3 a, uint b) { return 2; }

uint literal(int x) { return 1; }
uint literal(uint16_t x) { return 2; }

uint shape(uint x) { return 1; }
uint shape(uint2 x) { return 2; }

uint open(float3 x) { return 1; }
uint open<T>(T x) { return 2; }

uint bounded(float3 x) { return 1; }
uint bounded<T : IFloat>(T x) { return 2; }

uint many<each T>(expand each T x) { return 1; }
uint many(float x) { return 2; }

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint zero : SV_DispatchThreadID) {
    results[0] = narrowOrFloat(uint64_t(zero));
    results[1] = fromBool(zero == 0);
    results[2] = splat(1u);
    results[3] = signs(int(zero), 300);
    results[4] = literal(1u);
    results[5] = shape(select(zero, 1u, 2u));
    results[6] = shape(select(zero, uint2(1), uint2(2)));
    results[7] = ~(zero == 0);
    results[8] = ~(zero != 0) ? 7 : 8;
    results[9] = open(1.0);
    results[10] = bounded(1.0);
    results[11] = many(1);
}
