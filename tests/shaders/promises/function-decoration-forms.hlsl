// A decoration that a function cannot have is an error, never dropped.
//@ dxc -T cs_6_0 -E main
//@ slangc -entry main -stage compute
RWStructuredBuffer<float> values;

[[vk::ext_decorate_id(5634, 1)]] //~ error V0704
float twice(float x) { return x * 2; }

[[vk::ext_decorate_string(5635, "text")]] //~ error V0704
float thrice(float x) { return x * 3; }

[numthreads(1, 1, 1)]
void main() { values[0] = twice(values[0]) + thrice(values[1]); }
