//@ dxc -T cs_6_0 -E main
RWStructuredBuffer<int> results;

template <class T> struct Tag { int id() { return 1; } };
template <> float Tag<float>::id() { return 2; } //~ error V0201 no such member

[numthreads(1, 1, 1)] void main() { Tag<float> tag; results[0] = tag.id(); }
