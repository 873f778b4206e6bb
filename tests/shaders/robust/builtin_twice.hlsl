//@ dxc -T ps_6_0 -E main
[[vk::ext_builtin_output(5014)]] static int stencil;
[[vk::ext_builtin_output(5014)]] static int again; //~ error V0704 another variable for the built-in

void main() { stencil = 1; again = 2; }
