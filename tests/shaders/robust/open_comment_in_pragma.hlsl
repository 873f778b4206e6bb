//@ dxc -T cs_6_0 -E main
[numthreads(1, 1, 1)] void main() {}

#define OPEN _Pragma("a pragma that is longer than what is left of this file after its use /* never closed")
OPEN //~ error V0102 no closing
