// Nothing follows from a syntax error: neither a second one in its statement, nor one for the names that it hid.
//@ dxc -T ps_6_0 -E main
#define PI 3.14;

float4 main(float x : X) : SV_Target {
    x = sin(PI * x); //~ error V0130 macro `PI`
    x = x − 1; //~ error V0130 only looks like `-`
    x = lerp(x,
    float y = 2; //~ error V0130
    return y;
}
