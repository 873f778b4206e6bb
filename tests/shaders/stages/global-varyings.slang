//@ slangc -entry main -stage fragment
//@ has: OpDecorate %shade Location 0
//@ has: OpDecorate %weight Location 1
//@ has: OpStore %color
in float4 shade;
out float4 color;

void main(float weight) { color = shade * weight; }
