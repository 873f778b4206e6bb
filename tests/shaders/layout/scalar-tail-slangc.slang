// slangc puts the next field in that padding.
//@ slangc -force-glsl-scalar-layout
//@ has: OpMemberDecorate %Outer 1 Offset 12
//@ has: ArrayStride 16
struct Inner { double wide; int narrow; };
struct Outer { Inner inner; int after; };
RWStructuredBuffer<Outer> items;
[shader("compute")] [numthreads(1, 1, 1)] void main() { items[0].after = 1; }
