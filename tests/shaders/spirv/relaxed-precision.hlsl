//@ dxc -T cs_6_0
//@ count 2: RelaxedPrecision
//@ buffer values: f32 2 3 4 0
//@ expect values: f32 2 3 4 18
//@ tolerance: 1e-2
RWStructuredBuffer<float> values;
[numthreads(1, 1, 1)] void main() {
    min16float a = (min16float)(values[0] * values[1]), b = (min16float)values[2];
    min16float narrow = sqrt(b) * a;
    values[3] = float(narrow) + float(a);
}
