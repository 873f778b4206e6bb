//@ dxc -T gs_6_0 -E main
//@ count 1: OpDecorate ... Stream 1
//@ has: OpEmitStreamVertex
struct First { float4 position : SV_Position; };
struct Second { float weight : WEIGHT; };

[maxvertexcount(2)]
void main(inout PointStream<First> first, inout PointStream<Second> second, point First input[1]) {
    first.Append(input[0]);
    Second extra = { input[0].position.w };
    second.Append(extra);
}
