//@ dxc -T cs_6_0 -E main
//@ count 1: OpMemberDecorate ... NonWritable
//@ buffer source: i32 4
//@ buffer target: i32 0
//@ expect target: i32 4
StructuredBuffer<int> source;
RWStructuredBuffer<int> target;
[numthreads(1, 1, 1)] void main() { target[0] = source[0]; }
