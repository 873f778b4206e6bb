//@ dxc -T cs_6_0 -E main
//@ buffer results: i32 0*4
//@ expect results: i32 6 8 0 2
RWStructuredBuffer<int> results;

struct Doubled { int half_value; template<class T> operator T() { return half_value * 2; } };
struct Whole { int half_value; operator int() { return half_value * 2; } };

[numthreads(1, 1, 1)]
void main() {
    Doubled doubled = { 3 };
    Whole whole = { 4 };
    results[0] = (int)doubled;
    results[1] = (float)whole;
    // The right side goes first.
    int next = 2;
    results[++next] = next;
}
