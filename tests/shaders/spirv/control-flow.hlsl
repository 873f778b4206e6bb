//@ dxc -T cs_6_0 -E main
//@ dxc -T cs_6_0 -E main -fspv-target-env=vulkan1.3
//@ buffer values: i32 0 1 2 7
//@ expect values: i32 -1 10 111 512
RWStructuredBuffer<int> values;

[noinline] int walk(int n) {
    int a = 0, b = 1;
    for (int i = 0; i < n; i++) {
        switch (i) {
        case 0: a += 10; continue;
        case 1: a += 100; // and on
        case 2: a += b; break;
        default: if (i == 4) return a + 400;
        }
    }
    return n == 0 ? -b : a;
}

[numthreads(4, 1, 1)] void main(uint i : SV_DispatchThreadID) { values[i] = walk(values[i]); }
