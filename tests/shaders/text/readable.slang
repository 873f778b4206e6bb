//@ slangc -entry run -stage compute -target glsl
//@ slangc -entry run -stage compute -target hlsl
//@ slangc -entry run -stage compute -target wgsl
//@ slangc -entry run -stage compute -target cpp
//@ slangc -entry run -stage compute -target cuda
//@ buffer values: i32 4 1 -2 3 0*4
//@ expect values: i32 4 1 -2 3 4 2 1 9
//@ has: sumOfPositives(
//@ has: continue;
//@ has: index++) {
//@ has: total += value;
//@ has: } else if (
//@ has: && ...values
//@ lacks: while (false)
//@ lacks: switch
//@ lacks: t_1
//@ has: ] = sumOfPositives(
// The text keeps the source's functions, names and statements.
RWStructuredBuffer<int> values;

int sumOfPositives(int count) {
    int total = 0;
    for (int index = 1; index < count; index++) {
        int value = values[index];
        if (value < 0) continue;
        values[7] += value * 2;
        total += value;
    }
    return total;
}

int classify(int number) {
    int kind;
    if (number < 0) {
        kind = 1;
        values[7] = 0;
    } else if (number < 10) {
        kind = 2;
        values[7] += 1;
    } else {
        kind = 3;
    }
    return kind;
}

[numthreads(1, 1, 1)]
void run() {
    values[4] = sumOfPositives(values[0]);
    values[5] = classify(values[4]);
    if (values[0] > 0 && values[1] == 1) values[6] = 1;
}
