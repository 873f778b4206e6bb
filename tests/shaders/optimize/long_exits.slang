// Returns from nested loops and switches, inlined, become flags.
//@ buffer values: i32 0 1 5 40
//@ expect values: i32 100 110 132 -1
RWStructuredBuffer<int> values;

[ForceInline] int search(int wanted) {
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 4; j++) {
            switch (j) {
            case 3: continue;
            default: if (j <= i && i + j == wanted) return 100 + 10 * i + j;
            }
        }
    }
    return -1;
}

[shader("compute")] [numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) { values[i] = search(values[i]); }
