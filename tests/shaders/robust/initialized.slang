// None of these is a read of nothing, so none may warn.
//@ slangc -entry main -stage compute -warnings-as-errors all
//@ buffer io: f32 1 2 4 0
//@ expect io: f32 1 2 4 17
RWStructuredBuffer<float> io;

struct Stateless { float twice(float x) { return 2 * x; } }
float first(float x, float unused[2]) { return x; }
void split(float x, out float low, out int high) { low = x; high = int(low); }

[numthreads(1, 1, 1)]
void main() {
    float previous, total = 0;
    for (int i = 0; i < 3; i++) {
        if (i > 0) total += previous;
        previous = io[i];
    }
    float partial[3];
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < i; j++) total += partial[j];
        partial[i] = io[i];
    }
    float chosen;
    if (total > 0) chosen = 1;
    if (total > 1) total += chosen;
    float2 pair;
    int high;
    split(2, pair.x, high);
    Stateless helper;
    total += helper.twice(pair.x) + float(high);
    float late;
    {
        defer total += late;
        late = 3;
    }
    float dummy[2];
    io[3] = first(total, dummy);
}
