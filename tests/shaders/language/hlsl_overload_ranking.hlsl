//@ dxc -T cs_6_0
//@ buffer io: i32 -2 0*8
//@ expect io: i32 -2 1 2 1 2 1 2 2 1
RWStructuredBuffer<int> io;

int turn(float3 v, float4 q) { return 1; }
int turn(min16float3 v, min16float4 q) { return 2; }

int pair(int a, float b) { return 1; }
int pair(uint a, int b) { return 2; }

int sized(uint3 v) { return 1; }
int sized(float v) { return 2; }

int kind(float x) { return 1; }
int kind(bool x) { return 2; }

int store(out int x) { x = 0; return 1; }
int store(out float2 x) { x = 0; return 2; }

[numthreads(1, 1, 1)]
void main() {
    int i = io[0];
    int written;
    // Widening an argument is better than narrowing another.
    io[1] = turn((min16float3)i, (float4)i);
    io[2] = turn((min16float3)i, (min16float4)i);
    // A change of sign is better than a change of kind, and so is a splat with it.
    io[3] = pair(i, (float)i);
    io[4] = pair(i, i);
    io[5] = sized(i);
    io[6] = kind(i);
    io[7] = kind(1);
    io[8] = store(written);
}
