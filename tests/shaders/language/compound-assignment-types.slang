// The right side takes the element type of the left before the operation.
//@ slangc
//@ buffer factors: f32 1.5
//@ buffer results: i32 10 -8 7 6 3
//@ expect results: i32 10 -4 7 6 1
StructuredBuffer<float> factors;
RWStructuredBuffer<int> results;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    results[0] *= factors[0];
    results[1] /= uint(results[4] - 1);
    int2 pair = int2(results[2], results[3]);
    pair *= factors[0];
    results[2] = pair.x;
    results[3] = pair.y;
    bool flag = results[4] > 0;
    flag &= results[4] - 1;
    results[4] = int(flag);
}
