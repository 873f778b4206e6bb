//@ dxc -T cs_6_0 -E main
//@ count 2: NoContraction
RWStructuredBuffer<float> values;

[numthreads(1, 1, 1)]
void main() {
    float product = values[0] * values[1];
    precise float sum = product + values[2];
    values[3] = sum;
    values[4] = values[5] - values[6];
}
