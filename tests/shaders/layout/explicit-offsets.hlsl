//@ dxc -T cs_6_0 -E main
//@ buffer 0: f32 1 2 3 4  5 6 7 8  9 10 11 12
//@ buffer 1: f32 1 2 3 4  5 6 7 8
//@ buffer result: f32 0*4
//@ expect result: f32 10 1 7 8
cbuffer Packed : register(b0) { float late : packoffset(c2.y); float2 early : packoffset(c0); };
struct Placed { float first; [[vk::offset(24)]] float second; float third; };
StructuredBuffer<Placed> placed : register(t1);
RWStructuredBuffer<float4> result : register(u2);
[numthreads(1, 1, 1)] void main() { result[0] = float4(late, early.x, placed[0].second, placed[0].third); }
