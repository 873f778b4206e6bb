//@ dxc -T ps_6_0 -E main
helper(float x) { return x; } //~ error V0130 no result type

struct Vertex { float4 position SV_Position; }; //~ error V0130 a semantic comes after
void misplaced() [[vk::location(1)]] {} //~ error V0130

float4 main(float x : X) : SV_Target {
    if (x > 0) {
        x = 1;
    return x;
} //~ error V0130 by the indentation
