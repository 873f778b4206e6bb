//@ dxc -T as_6_5 -E main -fspv-target-env=vulkan1.3
//@ has: OpEmitMeshTasksEXT %uint_2 %uint_1 %uint_1 %
//@ has: OpVariable...TaskPayloadWorkgroupEXT
struct Work { uint items[4]; };
groupshared Work work;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    work.items[i] = i;
    DispatchMesh(2, 1, 1, work);
}
