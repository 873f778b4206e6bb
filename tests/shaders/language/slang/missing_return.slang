RWStructuredBuffer<int> io;

int unreached(int x) { if (x > 0) return 1; } //~ warning V0241
int reached(int x) { if (x > 0) return 1; } //~ error V0241

[numthreads(1, 1, 1)]
void main() { io[0] = reached(io[1]); }
