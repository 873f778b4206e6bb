//@ slangc -entry main -stage compute
RWStructuredBuffer<int> results;

int deeper<let N : int>() { return deeper<N + 1>(); } //~ error V0003 deep

[numthreads(1, 1, 1)]
void main() { results[0] = deeper<0>(); }
