//@ dxc -T lib_6_3 -exports first;renamed=third
//@ has: OpEntryPoint GLCompute ... "first"
//@ has: OpEntryPoint GLCompute ... "renamed"
//@ count 2: OpEntryPoint
//@ lacks: Linkage
export float twice(float x) { return 2 * x; }
[shader("compute")] [numthreads(1, 1, 1)] void first() {}
[shader("compute")] [numthreads(1, 1, 1)] void second() {}
[shader("compute")] [numthreads(1, 1, 1)] void third() {}
