//@ slangc -entry main -stage compute
RWStructuredBuffer<int> results;

int odd(int n) { return n == 0 ? 0 : even(n - 1); } //~ error V0401 even
int even(int n) { return n == 0 ? 1 : odd(n - 1); }

[numthreads(1, 1, 1)]
void main() { results[0] = even(results[1]); }
