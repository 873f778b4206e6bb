RWStructuredBuffer<int> io;

int inner<let N : int>() { vector<int, N> v = io[1]; return v[0]; } //~ error V0406 `outer` is called from `main`
int outer<let N : int>() { return inner<N + 1>(); }

[shader("compute")] [numthreads(1, 1, 1)]
void main() { io[0] = outer<6>(); }
