//@ dxc -T cs_6_0 -E main -Gis
//@ count 2: NoContraction
//@ has: SignedZeroInfNanPreserve 32
RWStructuredBuffer<float> values;
[numthreads(1, 1, 1)] void main() { values[0] = values[1] * values[2] + values[3]; }
