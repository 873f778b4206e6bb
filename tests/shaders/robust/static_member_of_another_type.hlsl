//@ dxc -T cs_6_0 -E main
RWStructuredBuffer<float> results;

template <class T> struct Counter { static float3 count; };
template <class T> int Counter<T>::count = 4; //~ error V0220 declared as `float3`, but defined as `int`

[numthreads(1, 1, 1)] void main() { results[0] = Counter<int>::count.x; }
