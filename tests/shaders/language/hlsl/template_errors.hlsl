//@ dxc -T cs_6_0 -E main
RWStructuredBuffer<int> io;
template <typename T> int member(T x) { return x.field; } //~ error V0201

[numthreads(1, 1, 1)]
void main() { io[0] = member(1); }
