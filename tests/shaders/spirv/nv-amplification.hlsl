//@ dxc -T as_6_5 -E main
//@ has: OpEntryPoint TaskNV
//@ has: BuiltIn TaskCountNV
//@ has: OpVariable ... Workgroup
struct Task { uint count; };
groupshared Task task;
[numthreads(4, 1, 1)] void main() {
    InterlockedAdd(task.count, 1);
    DispatchMesh(2, 3, 1, task);
}
