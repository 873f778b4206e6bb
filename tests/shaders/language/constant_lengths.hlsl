//@ dxc -T cs_6_0 -E main
//@ buffer results: i32 0*8
//@ buffer Inner: i32 11
//@ expect results: i32 3 8 2 4 3 5 0 11
RWStructuredBuffer<int> results;

cbuffer Outer {
    int unread;
    cbuffer Inner { int nested; }
}

static const int2 pair = -int2(-4, -2).yx;
static const int2x2 grid = { 1, 2, 3, 4 };

int sign_if_positive(int x) {
    if (x > 0) return 1;
}

[numthreads(1, 1, 1)]
void main() {
    int root[uint(sqrt(9.0))], power[uint(pow(2, 3))], first[pair.x], clamped[clamp(9, 0, pair.y)], cell[grid._m10];
    results[0] = sizeof(root) / 4;
    results[1] = sizeof(power) / 4;
    results[2] = sizeof(first) / 4;
    results[3] = sizeof(clamped) / 4;
    results[4] = sizeof(cell) / 4;
    switch (results[5]) {
    case 1: {
    case 0:
        results[5] = 5;
    }
    }
    results[6] = sign_if_positive(results[6]);
    results[7] = nested;
}
