// A system value is converted to the type that the source gives it.
//@ dxc -T cs_6_0 -E main
//@ dispatch: 2x2
//@ buffer results: i32 0*8
//@ expect results: i32 0 1 10 11 100 101 110 111
RWStructuredBuffer<int> results;

struct Ids {
    int2 group : SV_GroupID;
    uint inGroup : SV_GroupIndex;
};

[numthreads(2, 1, 1)]
void main(int2 thread : SV_DispatchThreadID, Ids ids) {
    results[thread.y * 4 + thread.x] = ids.group.y * 100 + ids.group.x * 10 + ids.inGroup;
}
