//@ dxc -T as_6_5 -E main -fspv-target-env=vulkan1.3
//@ has: %task = OpVariable ... TaskPayloadWorkgroupEXT
//@ has: OpEmitMeshTasksEXT ... %task
struct Task { uint ids[4]; };
groupshared Task task;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    task.ids[i] = i;
    DispatchMesh(4, 1, 1, task);
}
