//@ slangc -profile cs_6_6 -entry main
[numthreads(1, 1, 1)]
void main() { RWStructuredBuffer<RWTexture2D<float4> > images = ResourceDescriptorHeap[1]; } //~ error V0610
