//@ slangc -entry run -stage compute -target glsl
//@ slangc -entry run -stage compute -target hlsl
//@ slangc -entry run -stage compute -target wgsl
//@ slangc -entry run -stage compute -target cpp
//@ slangc -entry run -stage compute -target cuda
//@ buffer values: i32 6 0*11
//@ expect values: i32 6 8 13 5 4 7 9 3 30 2 1 6
// Variables that branches and loops share in the text must still get their values together.
RWStructuredBuffer<int> values;

[numthreads(1, 1, 1)]
void run() {
    int count = values[0], previous = 0, current = 1;
    for (int i = 0; i < count; i++) {
        if (values[0] > 0) {
            int sum = previous + current;
            previous = current;
            current = sum;
            values[11]++;
        }
    }
    values[1] = previous;
    values[2] = current;

    int lagging = 0, leading = 0;
    for (int i = 0; i < count; i++) {
        int before = leading;
        if (i != 2) { leading++; values[3]++; }
        lagging = before;
    }
    values[4] = lagging;

    int a = 7, b = 9, odd = 0;
    for (int i = 0; i < count; i++) {
        if (i % 2 == 0) { int old = a; a = b; b = old; continue; }
        odd++;
        if (odd > count) break;
    }
    values[5] = b;
    values[6] = a;
    values[7] = odd;

    int found = -1, steps = 0;
    for (int row = 0; row < count && found < 0; row++)
        for (int column = 0; column < count; column++) {
            steps += 2;
            if (row * column == 4 && row == 2) { found = column; break; }
        }
    values[8] = steps;
    values[9] = found;

    int3 first = count, second = first;
    second.x = 1;
    second.y = second.x + first.x;
    values[10] = second.y - first.y * second.x;
}
