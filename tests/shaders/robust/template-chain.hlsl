//@ dxc -T ps_6_0 -E main
template <typename T> T inner(T x) { return x.value; } //~ error V0201 in this instance of `outer`, with T = float2
template <typename T> T outer(T x) { return inner(x); }

float4 main(float2 uv : UV) : SV_Target { return outer(uv).x; }
