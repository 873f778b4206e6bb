//@ dxc -T ps_6_0 -E main
template <typename T> struct Node { Node<float> next; }; //~ error V0204 contains itself

float4 main() : SV_Target {
    Node<float> node = { 1 };
    return 1;
}
