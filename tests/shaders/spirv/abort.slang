//@ slangc -capability abort
//@ has: OpAbortKHR
//@ has: OpMemberDecorate ... 2 Offset 12
RWStructuredBuffer<uint> values;
[shader("compute")] [numthreads(1, 1, 1)] void main() {
    if (values[0] > 1) abort("%d, %f", values[0], 2.0);
    values[1] = 1;
}
