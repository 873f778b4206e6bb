//@ slangc -capability spvDescriptorHeapEXT -spirv-unified-descriptor-heap-stride
//@ has: OpSpecConstantOp %uint Select
[shader("compute")] [numthreads(1, 1, 1)]
void main(uniform Texture2D.Handle image, uniform RWStructuredBuffer<float4>.Handle values) {
    values[0] = image.Load(int3(0));
}
