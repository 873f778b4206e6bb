// A function that two entry points share sees the size of each.
//@ slangc
//@ buffer results: u32 0
//@ expect results: u32 2
//@ has: OpConstant ... 77
RWStructuredBuffer<uint> results;

[noinline]
void report() { results[0] = WorkgroupSize().x; }

[shader("compute"), numthreads(2, 1, 1)]
void narrow() { report(); }

[shader("compute"), numthreads(77, 1, 1)]
void wide() { report(); }
