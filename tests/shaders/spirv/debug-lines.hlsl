//@ dxc -T cs_6_0 -E main -Zi
//@ has: OpString ... debug-lines.hlsl
//@ has: OpSource HLSL 600 %
//@ has: OpLine ... 7
RWStructuredBuffer<int> values;
[numthreads(1, 1, 1)] void main() {
    values[0] = values[1] + 1;
}
