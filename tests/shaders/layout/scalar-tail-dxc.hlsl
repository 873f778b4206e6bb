// DXC pads a struct to its alignment in scalar layout.
//@ dxc -T cs_6_0 -E main -fvk-use-scalar-layout
//@ has: OpMemberDecorate %Outer 1 Offset 16
//@ has: ArrayStride 24
struct Inner { double wide; int narrow; };
struct Outer { Inner inner; int after; };
RWStructuredBuffer<Outer> items;
[numthreads(1, 1, 1)] void main() { items[0].after = 1; }
